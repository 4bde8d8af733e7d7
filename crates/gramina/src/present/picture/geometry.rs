//! Points, sizes and rectangles in SVG's pixels, where `y` grows downward.

use std::fmt;

/// Stands in for a divisor of zero, which arises when two points coincide.
const NEARLY_ZERO: f64 = 1e-6;

/// A place in a picture. It displays as `x,y`, to a tenth of a pixel.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const ORIGIN: Self = Self { x: 0.0, y: 0.0 };

    pub fn shifted(self, dx: f64, dy: f64) -> Self {
        Self { x: self.x + dx, y: self.y + dy }
    }

    pub fn distance_to(self, other: Self) -> f64 {
        (other.x - self.x).hypot(other.y - self.y)
    }

    /// The point at `distance` from here, in the direction of `goal`.
    pub fn towards(self, goal: Self, distance: f64) -> Self {
        let share = distance / self.distance_to(goal).max(NEARLY_ZERO);
        self.shifted(share * (goal.x - self.x), share * (goal.y - self.y))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1},{:.1}", self.x, self.y)
    }
}

/// The room that something takes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub width: f64,
    pub height: f64,
}

impl Size {
    pub fn square(side: f64) -> Self {
        Self { width: side, height: side }
    }
}

/// A rectangle with round corners. A circle is a square whose corners are wholly round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outline {
    pub centre: Point,
    pub size: Size,
    pub radius: f64,
}

impl Outline {
    /// Where the line from a point `inside` to one `outside` crosses it.
    pub fn crossing(&self, mut inside: Point, mut outside: Point) -> Point {
        const PRECISION: f64 = 0.05;
        while inside.distance_to(outside) > PRECISION {
            let middle = inside.towards(outside, inside.distance_to(outside) / 2.0);
            if self.contains(middle) {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        inside
    }

    fn contains(&self, point: Point) -> bool {
        let into_corner =
            |offset: f64, side: f64| (offset.abs() - side / 2.0 + self.radius).max(0.0);
        let across = into_corner(point.x - self.centre.x, self.size.width);
        let down = into_corner(point.y - self.centre.y, self.size.height);
        across.hypot(down) <= self.radius
    }

    /// The same, moved inward.
    pub fn inset(self, by: f64) -> Self {
        let size = Size { width: self.size.width - 2.0 * by, height: self.size.height - 2.0 * by };
        Self { size, radius: self.radius - by, ..self }
    }
}

/// A piece of a line, from where the last has ended.
#[derive(Clone, Copy, Debug)]
pub(super) enum Segment {
    Straight(Point),
    /// A cubic Bézier curve: its two control points, and its end.
    Curve([Point; 3]),
}

impl Segment {
    /// Its end is the last of them.
    pub fn points(&self) -> &[Point] {
        match self {
            Self::Straight(end) => std::slice::from_ref(end),
            Self::Curve(points) => points,
        }
    }

    pub fn points_mut(&mut self) -> &mut [Point] {
        match self {
            Self::Straight(end) => std::slice::from_mut(end),
            Self::Curve(points) => points,
        }
    }
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Bounds {
    /// Holds nothing, and so becomes the first thing that it covers.
    pub const EMPTY: Self =
        Self { left: f64::MAX, top: f64::MAX, right: f64::MIN, bottom: f64::MIN };

    /// Grows to hold a rectangle of `size` around `centre`.
    pub fn cover(&mut self, centre: Point, size: Size) {
        self.left = self.left.min(centre.x - size.width / 2.0);
        self.top = self.top.min(centre.y - size.height / 2.0);
        self.right = self.right.max(centre.x + size.width / 2.0);
        self.bottom = self.bottom.max(centre.y + size.height / 2.0);
    }
}
