use action_system::*;

use crate::ms;

#[test]
fn frames_allocate_nothing() {
    let looping = sequence([
        move_by(ms(50), [10., 0.]).ease(Curve::SineInOut),
        scale_to(ms(30), [2., 2.]).with(fade_to(ms(20), 9)).yoyo(),
        sequence([jump_by(ms(40), [1., 1.], 5., 2), toggle_visibility()]).repeat(3).ease(Curve::BounceOut),
        call(|context: &mut Context| context.target().unwrap().rotation += 1.),
        wait_until(|node: &Node| node.rotation > 0.),
    ]);
    let (mut runner, mut nodes) = (Runner::new(), vec![Node::default(); 200]);
    for id in 0..200 {
        runner.run(id, looping.clone().repeat_forever().speed(1. + id as f64 / 100.)).unwrap();
        runner.run(id, delay(ms(id * 10)).then(move_by(ms(500), [0., 10.]))).unwrap();
    }
    let mut events = 0;
    let counted = allocation_counter::measure(|| {
        for frame in 0..300 {
            nodes[frame % 200].position[0] += 1.;
            runner.advance(ms(16), &mut nodes).unwrap();
            events += runner.events().len();
        }
    });
    assert!(events > 1000 && runner.count(Select::All) == 200);
    assert_eq!(counted.count_total, 0);
    assert!(allocation_counter::measure(|| drop(runner.run(0, looping))).count_total > 0, "the counter works");
}
