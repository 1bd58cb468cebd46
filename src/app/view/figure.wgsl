// The standard material, with its colour varied by a pattern that fills the solid. See `figure.rs`.

#import bevy_pbr::{
    forward_io::{Vertex, VertexOutput},
    mesh_functions,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{alpha_discard, apply_pbr_lighting, main_pass_post_lighting_processing},
    view_transformations::position_world_to_clip,
}

struct Figure {
    from_mesh: mat4x4<f32>,
    stave: vec2<f32>,
    staves: f32,
    eccentricity: f32,
    is_wood: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> figure: Figure;

// Rings that a tree loses in one ring's width of height. Flat sawing shows that as arches.
const TAPER: f32 = 0.03;
// How much of the light late wood takes, for red, green and blue.
const LATE_WOOD: vec3<f32> = vec3(0.50, 0.66, 0.80);

struct Point {
    @builtin(position) position: vec4<f32>,
    @location(0) world_position: vec4<f32>,
    @location(1) world_normal: vec3<f32>,
    // In the pattern's units, with z along the grain.
    @location(2) place: vec3<f32>,
    @location(3) @interpolate(flat) seed: u32,
    @location(4) @interpolate(flat) instance_index: u32,
}

@vertex
fn vertex(corner: Vertex) -> Point {
    let own = vec4(corner.position, 1.0);
    let world = mesh_functions::get_world_from_local(corner.instance_index) * own;
    return Point(
        position_world_to_clip(world.xyz),
        world,
        mesh_functions::mesh_normal_local_to_world(corner.normal, corner.instance_index),
        (figure.from_mesh * own).xyz,
        mesh_functions::get_tag(corner.instance_index),
        corner.instance_index,
    );
}

// Four numbers from -1 to 1.
fn scatter(keys: vec4<u32>) -> vec4<f32> {
    let mixed = (keys ^ (keys >> vec4(15u))) * 0x2c1b3c6du;
    return vec4<f32>(bitcast<vec4<i32>>((mixed ^ (mixed >> vec4(13u))) * 0x297a2d39u)) / 2147483648.0;
}

// Value noise from -1 to 1, with features one unit across.
fn noise(at: vec3<f32>, seed: u32) -> f32 {
    let strides = vec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    let cell = bitcast<vec3<u32>>(vec3<i32>(floor(at))) * strides;
    let square = cell.x + cell.y + cell.z + seed + vec4(0u, strides.x, strides.y, strides.x + strides.y);
    let share = smoothstep(vec3(0.0), vec3(1.0), fract(at));
    let level = mix(scatter(square), scatter(square + strides.z), share.z);
    let row = mix(level.xy, level.zw, share.y);
    return mix(row.x, row.y, share.x);
}

// How much is left of a detail when a pixel covers this many of its periods.
fn visible(periods: f32) -> f32 {
    return 1.0 - smoothstep(0.25, 0.8, periods);
}

// A year darkens as the cube of its age, and ends sharply. This is the integral of that, less its mean.
fn late_wood_so_far(years: f32) -> f32 {
    let age = fract(years);
    return 0.25 * (age * age * age * age - age);
}

fn wood(place: vec3<f32>, pixel: f32, seed: u32) -> vec3<f32> {
    let stave = clamp(floor(place.x / figure.stave.x + 0.5 * figure.staves), 0.0, figure.staves - 1.0);
    let own_seed = seed + 7919u * u32(stave);
    let luck = scatter(own_seed + vec4(1u, 2u, 3u, 4u) * 0x632be5abu);
    let middle = vec2((stave + 0.5 - 0.5 * figure.staves) * figure.stave.x, 0.0);
    let depth = 0.5 * figure.stave.y + (0.25 + 0.15 * luck.y) * figure.stave.x;
    let pith = middle + figure.eccentricity * vec2(0.3 * figure.stave.x * luck.x, -depth);

    let plain_radius = distance(place.xy, pith);
    // A log's side lies along its rings, so it needs a tighter sway and less taper to show a long figure.
    let sway = noise(place * mix(vec3(0.24, 0.24, 0.011), vec3(0.11, 0.11, 0.017), figure.eccentricity), own_seed);
    let taper = TAPER * mix(0.3, 1.0, figure.eccentricity) * place.z;
    let radius = plain_radius + 1.3 * sway * min(0.06 * plain_radius, 1.0) + taper + 40.0 * luck.z;
    // Good years and bad.
    let years = radius + 0.4 * sin(0.83 * radius) + 0.13 * sin(2.1 * radius);

    let width = max(1.2 * fwidth(years), 0.04);
    let rings = (late_wood_so_far(years + 0.5 * width) - late_wood_so_far(years - 0.5 * width)) / width;
    let spread = fwidth(radius);
    let streaks = sin(0.95 * radius + 2.0 * sway) * visible(0.15 * spread) + sin(0.29 * radius) * visible(0.05 * spread);
    let fibres = noise(vec3(place.xy * 4.5, place.z * 0.2), own_seed) * visible(3.0 * pixel);
    let darkness = rings * (1.0 - smoothstep(0.45, 0.9, spread)) + 0.07 * streaks + 0.13 * fibres + 0.06 * luck.w;
    return 1.0 - darkness * LATE_WOOD;
}

fn stone(place: vec3<f32>, pixel: f32, seed: u32) -> vec3<f32> {
    let cloud = noise(place * 0.06, seed);
    let specks = noise(place, seed) * visible(0.7 * pixel);
    let width = max(fwidth(cloud), 0.04);
    let vein = max(1.0 - abs(cloud + 0.03 * specks) / width, 0.0) * 0.04 / width;
    return vec3(1.0 - 0.11 * specks - 0.05 * cloud - 0.12 * vein);
}

@fragment
fn fragment(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    var surface: VertexOutput;
    surface.position = point.position;
    surface.world_position = point.world_position;
    surface.world_normal = point.world_normal;
    surface.instance_index = point.instance_index;
    var lit = pbr_input_from_standard_material(surface, is_front);

    let footprint = fwidth(point.place);
    var tint: vec3<f32>;
    if figure.is_wood != 0u {
        tint = wood(point.place, max(footprint.x, footprint.y), point.seed);
    } else {
        tint = stone(point.place, max(max(footprint.x, footprint.y), footprint.z), point.seed);
    }
    let color = vec4(saturate(lit.material.base_color.rgb * tint), lit.material.base_color.a);
    lit.material.base_color = alpha_discard(lit.material, color);
    return main_pass_post_lighting_processing(lit, apply_pbr_lighting(lit));
}
