//! A hammer in the hand breaks what its head is about to strike.

use kerf_scene::{Tool, ToolKind};

use super::hand::Hand;
use super::tuning::*;
use crate::breaking::Order;
use crate::command::Strike;
use crate::pieces::velocity_at;
use crate::state::State;

impl State {
    pub(super) fn swing_hammer(&mut self, hand: &mut Hand) {
        let now = self.time_at(self.step);
        if let Some(strike) = self.blow_of(hand).filter(|_| now >= hand.rests_until) {
            self.orders.push(Order::Strike(strike));
            (hand.rests_until, hand.feel.blows) = (now + BLOW_REST, hand.feel.blows + 1);
        }
    }

    fn blow_of(&self, hand: &Hand) -> Option<Strike> {
        let held = self.held_by(hand)?;
        let hammer = self.info(held)?.tool.filter(|tool| tool.kind == ToolKind::Hammer).and(self.rigid.body(held))?;
        let head = hammer.pose.transform_point(Tool::HAMMER_HEAD);
        let (direction, speed) = velocity_at(&hammer, head).normalize_and_length();
        let reach = Tool::HAMMER_REACH + speed * self.dt() as f32;
        let (body, hit) = (speed >= LEAST_BLOW).then(|| self.rigid.cast_ray(head, direction, reach))??;
        let (target, point) = (self.rigid.body(body)?, head + direction * hit.distance);
        let speed = speed - velocity_at(&target, point).dot(direction);
        (speed >= LEAST_BLOW && self.info(body)?.can_break()).then(|| Strike {
            body,
            local_point: target.pose.inverse_transform_point(point),
            velocity: direction * (BLOW_CARRY * speed),
            radius: BLOW_REACH * speed,
            pieces: ((PIECES_PER_SPEED * speed) as usize).min(MOST_BLOW_PIECES),
        })
    }
}
