//! Compiles and runs the examples in the top README files and the manual, as doctests.
#![cfg(doctest)]

#[doc = include_str!("../../../README.md")]
struct Readme;

#[doc = include_str!("../../../README.zh-CN.md")]
struct ChineseReadme;

#[doc = include_str!("../../../docs/meshes.md")]
struct Meshes;

#[doc = include_str!("../../../docs/ranges.md")]
struct Ranges;

#[doc = include_str!("../../../docs/speed.md")]
struct Speed;

#[doc = include_str!("../../../docs/tutorial.md")]
struct Tutorial;

#[doc = include_str!("../../../docs/visibility.md")]
struct Visibility;
