//! The easings that Cocos Creator's `tween()` takes by name.

use super::Curve;

/// cocos2d-x has 0.3.
const ELASTIC_PERIOD: f64 = 0.4;

impl Curve {
    /// The curve that has this name in Cocos Creator 3.8, with its values. There are 44.
    ///
    /// ```
    /// use action_system::Curve;
    ///
    /// assert_eq!(Curve::from_creator_name("elasticOut"), Some(Curve::ElasticOut(0.4)));
    /// assert_eq!(Curve::from_creator_name("wobbly"), None);
    /// ```
    pub fn from_creator_name(name: &str) -> Option<Self> {
        Some(match name {
            "linear" => Self::Linear,
            "smooth" => Self::Smooth,
            "fade" => Self::Fade,
            "constant" => Self::Constant,
            "quadIn" => Self::QuadIn,
            "quadOut" => Self::QuadOut,
            "quadInOut" => Self::QuadInOut,
            "quadOutIn" => Self::QuadOutIn,
            "cubicIn" => Self::CubicIn,
            "cubicOut" => Self::CubicOut,
            "cubicInOut" => Self::CubicInOut,
            "cubicOutIn" => Self::CubicOutIn,
            "quartIn" => Self::QuartIn,
            "quartOut" => Self::QuartOut,
            "quartInOut" => Self::QuartInOut,
            "quartOutIn" => Self::QuartOutIn,
            "quintIn" => Self::QuintIn,
            "quintOut" => Self::QuintOut,
            "quintInOut" => Self::QuintInOut,
            "quintOutIn" => Self::QuintOutIn,
            "sineIn" => Self::SineIn,
            "sineOut" => Self::SineOut,
            "sineInOut" => Self::SineInOut,
            "sineOutIn" => Self::SineOutIn,
            "expoIn" => Self::ExpoIn,
            "expoOut" => Self::ExpoOut,
            "expoInOut" => Self::ExpoInOut,
            "expoOutIn" => Self::ExpoOutIn,
            "circIn" => Self::CircIn,
            "circOut" => Self::CircOut,
            "circInOut" => Self::CircInOut,
            "circOutIn" => Self::CircOutIn,
            "elasticIn" => Self::ElasticIn(ELASTIC_PERIOD),
            "elasticOut" => Self::ElasticOut(ELASTIC_PERIOD),
            "elasticInOut" => Self::ElasticInOut(ELASTIC_PERIOD),
            "elasticOutIn" => Self::ElasticOutIn(ELASTIC_PERIOD),
            "backIn" => Self::BackIn,
            "backOut" => Self::BackOut,
            "backInOut" => Self::BackInOut,
            "backOutIn" => Self::BackOutIn,
            "bounceIn" => Self::BounceIn,
            "bounceOut" => Self::BounceOut,
            "bounceInOut" => Self::BounceInOut,
            "bounceOutIn" => Self::BounceOutIn,
            _ => return None,
        })
    }
}
