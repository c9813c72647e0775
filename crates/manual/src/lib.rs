//! Compiles and runs the examples in the top README files and the manual, as doctests.
#![cfg(doctest)]

#[doc = include_str!("../../../README.md")]
struct Readme;

#[doc = include_str!("../../../README.zh-CN.md")]
struct ChineseReadme;

#[doc = include_str!("../../../docs/meshes.md")]
struct Meshes;

#[doc = include_str!("../../../docs/pull-backs.md")]
struct PullBacks;

#[doc = include_str!("../../../docs/ranges.md")]
struct Ranges;

#[doc = include_str!("../../../docs/saves.md")]
struct Saves;

#[doc = include_str!("../../../docs/speed.md")]
struct Speed;

#[doc = include_str!("../../../docs/terrain.md")]
struct Terrain;

#[doc = include_str!("../../../docs/visibility.md")]
struct Visibility;
