use crate::property;

/// A ready-made 2D target with the properties of a Cocos sprite. Any other type can be a target too.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Node {
    /// x and y, with y up.
    pub position: [f32; 2],
    /// In degrees.
    pub rotation: f32,
    /// 1 is the natural size.
    pub scale: [f32; 2],
    /// In degrees.
    pub skew: [f32; 2],
    /// 255 is opaque.
    pub opacity: u8,
    /// Red, green and blue.
    pub color: [u8; 3],
    /// Whether to draw it.
    pub visible: bool,
    /// Whether it is mirrored in x and in y.
    pub flip: [bool; 2],
    /// Which sprite frame to draw.
    pub frame: u32,
}

impl Node {
    /// A visible, opaque, white node of natural size.
    pub const fn at(position: [f32; 2]) -> Self {
        Self {
            position,
            rotation: 0.0,
            scale: [1.0; 2],
            skew: [0.0; 2],
            opacity: 255,
            color: [255; 3],
            visible: true,
            flip: [false; 2],
            frame: 0,
        }
    }
}

impl Default for Node {
    fn default() -> Self {
        Self::at([0.0; 2])
    }
}

property! {
    /// The property that moves, jumps, paths, `place` and `follow` change.
    pub struct Position: [f32; 2] = Node.position
}
property! {
    /// The property that `rotate_by` and `rotate_to` change, in degrees.
    pub struct Rotation: f32 = Node.rotation
}
property! {
    /// The property that `scale_by` and `scale_to` change.
    pub struct Scale: [f32; 2] = Node.scale
}
property! {
    /// The property that `skew_by` and `skew_to` change.
    pub struct Skew: [f32; 2] = Node.skew
}
property! {
    /// The property that fades change.
    pub struct Opacity: u8 = Node.opacity
}
property! {
    /// The property that tints change.
    pub struct Color: [u8; 3] = Node.color
}
property! {
    /// The property that `show`, `hide`, `toggle_visibility` and `blink` change.
    pub struct Visible: bool = Node.visible
}
property! {
    /// The property that `flip_x` sets.
    pub struct FlipX: bool = Node.flip[0]
}
property! {
    /// The property that `flip_y` sets.
    pub struct FlipY: bool = Node.flip[1]
}
property! {
    /// The property that `animate` steps through.
    pub struct Frame: u32 = Node.frame
}
