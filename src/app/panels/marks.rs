//! What is drawn over the view for editing: the selection's outline, dots for what has no shape, and the handles.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, pos2};
use kerf_geometry::{Aabb, Pose};
use kerf_sim::BodyFrame;

use super::{Desk, theme, units};
use crate::app::editor::{Handle, Shift, is_of, volume_of};
use crate::app::view::box_edges;

/// For X, Y and Z.
const AXIS_COLORS: [Color32; 3] =
    [Color32::from_rgb(240, 96, 96), Color32::from_rgb(120, 205, 96), Color32::from_rgb(96, 150, 250)];

/// Under every line, so that it shows on any colour.
const SHADOW: Color32 = Color32::from_black_alpha(110);

/// Bodies that are outlined, and things that get a dot.
const MOST_MARKS: usize = 300;

struct Canvas<'a, 'w, 's> {
    painter: &'a Painter,
    desk: &'a Desk<'w, 's>,
}

pub fn show(painter: &Painter, desk: &Desk) {
    let (canvas, session) = (Canvas { painter, desk }, &desk.session);
    if !desk.editor.is_on {
        let is_selecting = desk.settings.tool == crate::app::settings::Tool::Select || session.status.is_playback;
        return desk
            .hand
            .picked_in(&session.status.frame)
            .filter(|_| is_selecting)
            .into_iter()
            .for_each(|body| canvas.body(body));
    }
    desk.editor.dots(session).take(MOST_MARKS).for_each(|(_, at)| canvas.dot(at, theme::BRIGHT));
    let Some(item) = desk.editor.selected(session) else { return };
    let own = session.status.frame.bodies.iter().filter(|body| is_of(item, &session.status.scene, &body.info));
    own.take(MOST_MARKS).for_each(|body| canvas.body(body));

    let Shift { offset, turn } = desk.editor.shift().map_or(Shift::NONE, |(_, shift)| shift);
    let pivot = desk.editor.shift().map_or(Vec3::ZERO, |(handles, _)| handles.pivot);
    volume_of(item, session)
        .into_iter()
        .for_each(|bounds| canvas.outline(Pose::new(pivot + offset - turn * pivot, turn), &bounds));
    if let Some((_, marks)) = desk.editor.marked(session).find(|(own, _)| own.is_same(item)) {
        // Once a drag has ended, the marks are already where it left them.
        let moved = if desk.editor.held().is_some() { offset } else { Vec3::ZERO };
        marks.boxes.iter().take(MOST_MARKS).for_each(|bounds| canvas.outline(Pose::from_position(moved), bounds));
        marks.points.iter().take(MOST_MARKS).for_each(|&at| canvas.dot(at + moved, theme::ACCENT));
    }
    canvas.handles();
}

impl Canvas<'_, '_, '_> {
    fn place(&self, pixel: Vec2) -> Pos2 {
        pos2(pixel.x, pixel.y) / self.painter.ctx().zoom_factor()
    }

    fn line(&self, pixels: &[Vec2], width: f32, color: Color32) {
        let points: Vec<Pos2> = pixels.iter().map(|&pixel| self.place(pixel)).collect();
        self.painter.add(Shape::line(points.clone(), Stroke::new(width + 2.0, SHADOW)));
        self.painter.add(Shape::line(points, Stroke::new(width, color)));
    }

    fn dot(&self, at: Vec3, color: Color32) {
        if let Some(pixel) = self.desk.orbit.pixel_of(at) {
            self.painter.circle(self.place(pixel), 3.5, color, Stroke::new(1.5, SHADOW));
        }
    }

    fn body(&self, body: &BodyFrame) {
        self.desk.bodies.get(body.id).into_iter().for_each(|drawn| self.outline(drawn.pose, &drawn.model.bounds));
    }

    fn outline(&self, pose: Pose, bounds: &Aabb) {
        let orbit = &self.desk.orbit;
        let depth = |point: Vec3| (point - orbit.eye()).dot(orbit.forward()) - 0.05 * orbit.distance;
        for [a, b] in box_edges(bounds).map(|ends| ends.map(|end| pose.transform_point(end))) {
            // An edge that passes behind the eye is cut short of it.
            let in_front = |own: Vec3, other: Vec3| {
                if depth(own) >= 0.0 { own } else { own.lerp(other, depth(own) / (depth(own) - depth(other))) }
            };
            if let Some((from, to)) = orbit
                .pixel_of(in_front(a, b))
                .zip(orbit.pixel_of(in_front(b, a)))
                .filter(|_| depth(a).max(depth(b)) > 0.0)
            {
                self.line(&[from, to], 1.2, theme::ACCENT);
            }
        }
    }

    fn handles(&self) {
        let Desk { editor, orbit, hand, session, .. } = self.desk;
        let Some(handles) = editor.handles(session) else { return };
        let lit = editor.held().or_else(|| handles.at(hand.position, orbit));
        let shown = handles
            .lines(orbit)
            .into_iter()
            .rev()
            .filter(|(handle, _)| editor.held().is_none_or(|held| held == *handle));
        for (handle, line) in shown {
            let own =
                if let Handle::Arrow(axis) | Handle::Ring(axis) = handle { AXIS_COLORS[axis] } else { theme::BRIGHT };
            let color = if lit == Some(handle) { theme::ACCENT } else { own };
            self.line(&line, if matches!(handle, Handle::Ring(_)) { 1.8 } else { 2.8 }, color);
            if let (Handle::Arrow(_), &[tail, tip]) = (handle, &line[..]) {
                let along = 7.0 * (tip - tail).normalize_or_zero();
                let head = [tip + along, tip - along + 0.8 * along.perp(), tip - along - 0.8 * along.perp()];
                self.painter.add(Shape::convex_polygon(
                    head.map(|corner| self.place(corner)).into(),
                    color,
                    Stroke::new(1.0, SHADOW),
                ));
            }
        }
        if let Some((held, (_, Shift { offset, turn }))) = editor.held().zip(editor.shift()) {
            let text = match held {
                Handle::Ring(axis) => format!("{:+.0}°", turn.to_scaled_axis()[axis].to_degrees()),
                _ => units::length(offset.length()),
            };
            let galley = self.painter.layout_no_wrap(text, FontId::proportional(13.0), theme::BRIGHT);
            let area =
                Align2::LEFT_BOTTOM.anchor_size(self.place(hand.position + Vec2::new(14.0, -8.0)), galley.size());
            self.painter.rect_filled(area.expand(3.0), 3.0, Color32::from_black_alpha(190));
            self.painter.galley(area.min, galley, theme::BRIGHT);
        }
    }
}
