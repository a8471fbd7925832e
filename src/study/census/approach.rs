//! Whether boxes that move in straight lines will ever come near one another.
//!
//! Of two sets of boxes, call one *ours* and the other *theirs*. Seen from theirs, each of ours sweeps
//! out a convex region: a strip if it has one
//! velocity, and a wedge if it spreads at several. By the separating axis theorem, that region misses a
//! box exactly if there is a direction in which ours never advances and theirs is already ahead. Only
//! the axes and the directions at right angles to the velocities need to be tried.
//!
//! So each box becomes a few numbers, one for each such direction. To compare two large sets, their
//! boxes are sorted across the direction of travel, and put in a binary tree whose nodes keep the least
//! of each number. Each of our boxes then visits only the nodes that are in its lane and ahead of it.

use crate::host::yield_now;
use crate::model::{Point, Rect};

/// The relative motion of two sets of boxes.
pub struct Approach {
    /// The directions in which our boxes never gain on theirs. Those across the motion come first.
    directions: Vec<Point>,
}

impl Approach {
    /// `velocities` are ours less theirs, and only their directions matter. Distances along an axis
    /// that is false in `axes` are ignored, as they must be if it wraps.
    pub fn new(velocities: &[Point], axes: [bool; 2]) -> Self {
        let across = velocities.iter().map(|velocity| Point::new(-velocity.y, velocity.x));
        let directions = across
            .chain([Point::new(1, 0), Point::new(0, 1)])
            .flat_map(|direction| [direction, direction.times(-1)])
            .filter(|&direction| {
                direction != Point::ORIGIN
                    && (axes[0] || direction.x == 0)
                    && (axes[1] || direction.y == 0)
                    && velocities.iter().all(|&velocity| dot(direction, velocity) <= 0)
            });
        Self { directions: directions.collect() }
    }

    /// Whether two boxes are, or ever will be, no more than `reach` cells apart along both axes.
    pub fn meets(&self, ours: Rect, theirs: Rect, reach: i64) -> bool {
        self.directions
            .iter()
            .all(|&direction| rear(theirs, direction) <= front(ours.grown(reach), direction))
    }

    /// Whether any of `ours` [meets](Self::meets) any of `theirs`.
    pub async fn any_meets(&self, ours: &[Rect], theirs: &[Rect], reach: i64) -> bool {
        let Some(&across) = self.directions.first() else {
            return !ours.is_empty() && !theirs.is_empty();
        };
        let mut theirs = theirs.to_vec();
        theirs.sort_unstable_by_key(|&hull| rear(hull, across));
        // Node 1 is the root, and the children of node n are 2n and 2n + 1.
        let leaves = theirs.len().next_power_of_two();
        let tree_for = |&direction: &Point| {
            let mut rears = vec![i128::MAX; 2 * leaves];
            for (leaf, &hull) in rears[leaves..].iter_mut().zip(&theirs) {
                *leaf = rear(hull, direction);
            }
            for node in (1..leaves).rev() {
                rears[node] = rears[2 * node].min(rears[2 * node + 1]);
            }
            (direction, rears)
        };
        let trees: Vec<(Point, Vec<i128>)> = self.directions.iter().map(tree_for).collect();

        let mut nodes = Vec::new();
        for hull in ours.iter().map(|hull| hull.grown(reach)) {
            yield_now().await;
            nodes.push(1);
            while let Some(node) = nodes.pop() {
                if trees.iter().all(|(direction, rears)| rears[node] <= front(hull, *direction)) {
                    if node >= leaves {
                        return true;
                    }
                    nodes.extend([2 * node, 2 * node + 1]);
                }
            }
        }
        false
    }
}

fn dot(one: Point, other: Point) -> i128 {
    i128::from(one.x) * i128::from(other.x) + i128::from(one.y) * i128::from(other.y)
}

/// How far along a direction the foremost cell of a box is.
fn front(hull: Rect, direction: Point) -> i128 {
    let x = if direction.x > 0 { hull.last().x } else { hull.x };
    let y = if direction.y > 0 { hull.last().y } else { hull.y };
    dot(direction, Point::new(x, y))
}

/// How far along a direction the hindmost cell of a box is.
fn rear(hull: Rect, direction: Point) -> i128 {
    -front(hull, direction.times(-1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Size;
    use crate::testing::{Wait, points, seeded};

    fn boxes() -> impl Strategy<Value = Rect> {
        (points(40), 1..5_u64, 1..5_u64)
            .prop_map(|(corner, width, height)| Rect::new(corner, Size::new(width, height)))
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn two_boxes_meet_if_moving_one_in_small_steps_brings_them_together(
            ours in boxes(), theirs in boxes(), velocity in points(2),
        ) {
            // The picture is enlarged, so that each moment at which the boxes can touch is a step.
            let enlarged = |hull: Rect| {
                Rect::between(hull.corner().times(2), hull.last().times(2) + Point::new(1, 1))
            };
            let is_met = (0..400).any(|step| {
                let moved = enlarged(ours.grown(3)).shifted(velocity.times(step));
                moved.intersection(enlarged(theirs)).is_some()
            });
            prop_assert_eq!(Approach::new(&[velocity], [true; 2]).meets(ours, theirs, 3), is_met);
        }

        #[test]
        fn two_sets_meet_if_any_pair_of_their_boxes_does(
            [ours, theirs] in prop::array::uniform2(prop::collection::vec(boxes(), 0..7)),
            velocities in prop::collection::vec(points(3), 1..3),
            axes: [bool; 2],
        ) {
            let approach = Approach::new(&velocities, axes);
            let is_met =
                ours.iter().any(|&one| theirs.iter().any(|&other| approach.meets(one, other, 2)));
            prop_assert_eq!(approach.any_meets(&ours, &theirs, 2).wait(), is_met);
        }
    }
}
