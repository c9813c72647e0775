//! A game's own terrain, which knows only heights.

use crate::*;

/// Level ground, and over it a bridge along x that rises from 0 at 1000 to 600 at 2000, and is down again at 3000.
/// Its lowest stretches are solid, so the ground is not there.
struct Humpback;

impl Terrain for Humpback {
    fn obstacle(&self, _: Point, _: Point, _: Passage) -> Option<Point> {
        None
    }

    fn ground_height(&self, at: Point) -> Option<Fixed> {
        let deck = ((Fixed::from(1000) - at.x.dist(2000.into())) * 6 / 10).max(Fixed::ZERO);
        let is_on_deck = at.z.abs() <= 200 && (deck < 200 || at.y > deck / 2);
        Some(if is_on_deck { deck } else { Fixed::ZERO })
    }

    fn ground_detail(&self) -> Option<Fixed> {
        Some(50.into())
    }
}

#[test]
fn a_path_does_not_fall_through_a_bridge_and_a_client_cannot_lie_its_way_onto_it() {
    let mut scene = Scene::new(Humpback, Rules::default());
    let [over, under] = [[500, 0, 0], [2000, 0, -1500]].map(|at| runner(&mut scene, at));
    let client = scene.connect().unwrap();
    scene.give_control(client, Role::Hero, under).unwrap();
    scene.travel(over, [3500, 0, 0]).unwrap();
    scene.handle_request(client, &Request::run([2000, 0, -1500], &[[2000, 600, 0]])).unwrap();
    scene.advance(ms(2500));
    assert!(at(&scene, over)[1] >= 560, "{:?}", at(&scene, over));
    assert_eq!(at(&scene, under), [2000, 0, 0]);

    scene.command(over, Command::Stop).unwrap();
    scene.command(over, Special::knockback([0, 0, 0], 200, ms(100))).unwrap();
    scene.advance(ms(100));
    assert_eq!(at(&scene, over), [2200, 480, 0]);
}
