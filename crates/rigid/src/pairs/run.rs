//! Some hundreds of pairs, which are one thread's task.

use std::ptr;

use kerf_lanes::prefetch;

use super::sieve::Sieve;
use super::{Outlook, Pair};
use crate::manifold::Manifolds;
use crate::narrow::{Approach, Collider};

/// How many pairs ahead a contact is fetched.
const CONTACTS_AHEAD: usize = 8;

#[derive(Clone, Default)]
pub struct Run {
    /// In order of key.
    pub(super) pairs: Vec<Pair>,
    /// Those that have a contact, in the same order.
    links: Vec<Link>,
    pub manifolds: usize,
    pub(super) points: usize,
}

#[derive(Clone, Copy)]
struct Link {
    ends: [u32; 2],
    place: u32,
}

/// A thread's working memory.
pub struct Bench {
    collider: Collider,
    places: Vec<u32>,
    /// The pairs whose shapes must be tested.
    approaches: Vec<(u32, Approach)>,
}

impl Bench {
    pub fn new(outlook: &Outlook) -> Self {
        Self { collider: Collider::new(outlook.simd), places: Vec::new(), approaches: Vec::new() }
    }
}

impl Run {
    pub(super) fn new(pairs: Vec<Pair>) -> Self {
        let mut run = Self { pairs, ..Self::default() };
        run.link_all();
        run
    }

    /// The ends of each pair that has a contact.
    pub fn links(&self) -> impl Iterator<Item = [u32; 2]> {
        self.links.iter().map(|link| link.ends)
    }

    pub fn touching(&self) -> impl Iterator<Item = &Pair> {
        self.links.iter().map(|link| &self.pairs[link.place as usize])
    }

    pub fn prefetch_contacts(&self) {
        self.touching().filter_map(|pair| pair.contact.as_deref()).for_each(prefetch);
    }

    pub fn manifolds_mut(&mut self) -> impl Iterator<Item = ([u32; 2], &mut Manifolds)> {
        let (mut rest, mut next) = (self.pairs.iter_mut(), 0);
        self.links.iter().filter_map(move |link| {
            let skipped = link.place - std::mem::replace(&mut next, link.place + 1);
            Some((link.ends, &mut rest.nth(skipped as usize)?.contact.as_mut()?.manifolds))
        })
    }

    /// Takes in those of the ascending `arrivals` that it lacks. It must be linked again.
    pub(super) fn merge(&mut self, arrivals: impl ExactSizeIterator<Item = Pair> + DoubleEndedIterator) {
        let pairs = &mut self.pairs;
        let mut unmoved = pairs.len();
        pairs.reserve_exact(if pairs.capacity() < unmoved + arrivals.len() { arrivals.len() + unmoved / 4 } else { 0 });
        pairs.resize_with(unmoved + arrivals.len(), Pair::vacant);
        let mut filled = pairs.len();
        for arrival in arrivals.rev() {
            while unmoved > 0 && pairs[unmoved - 1].key() > arrival.key() {
                (unmoved, filled) = (unmoved - 1, filled - 1);
                pairs.swap(unmoved, filled);
            }
            if unmoved == 0 || pairs[unmoved - 1].key() < arrival.key() {
                filled -= 1;
                pairs[filled] = arrival;
            }
        }
        pairs.drain(unmoved..filled);
    }

    /// Finds its contacts. Each pass fetches what the next pairs will need, since their bodies are all over the memory.
    pub(super) fn update(&mut self, outlook: &Outlook, Bench { collider, places, approaches }: &mut Bench) {
        outlook.simd.run(Sieve { pairs: &self.pairs, outlook, places });
        approaches.clear();
        for (number, &place) in places.iter().enumerate() {
            let ahead = places.get(number + CONTACTS_AHEAD).map(|&ahead| &self.pairs[ahead as usize]);
            ahead.and_then(|pair| pair.contact.as_deref()).inspect(|contact| prefetch(*contact));
            approaches.extend(self.pairs[place as usize].approach(outlook).map(|approach| (place, approach)));
        }
        for (number, (place, approach)) in approaches.iter().enumerate() {
            let ahead = |by: usize| approaches.get(number + by).map(|&(place, _)| &self.pairs[place as usize]);
            let shapes = |pair: &Pair| pair.ends().map(|end| &*outlook.bodies[end].shape);
            let own = shapes(&self.pairs[*place as usize]);
            let fresh =
                |pair: &Pair| shapes(pair).into_iter().filter(|&it| !ptr::eq(it, own[0]) & !ptr::eq(it, own[1]));
            ahead(3).into_iter().flat_map(Pair::ends).for_each(|end| outlook.bodies.prefetch(end));
            ahead(2).into_iter().flat_map(fresh).for_each(prefetch);
            ahead(1).inspect(|pair| fresh(pair).for_each(|shape| shape.prefetch_hull(pair.contact.is_some())));
            self.pairs[*place as usize].collide(approach, outlook, collider);
        }
        self.link(places.iter().copied());
    }

    pub(super) fn link_all(&mut self) {
        self.link(0..self.pairs.len() as u32);
    }

    /// No pair but those at these ascending `places` has a contact.
    fn link(&mut self, places: impl Iterator<Item = u32>) {
        self.links.clear();
        (self.manifolds, self.points) = (0, 0);
        for place in places {
            let pair = &self.pairs[place as usize];
            if let Some(contact) = &pair.contact {
                self.links.push(Link { ends: pair.ends(), place });
                self.manifolds += contact.manifolds.len();
                self.points += contact.manifolds.iter().map(|manifold| usize::from(manifold.len)).sum::<usize>();
            }
        }
    }
}
