//! The examples on the pages of `Gateway` and `Node`, which a doctest can only compile.

macro_rules! example {
    ($name:ident, $file:literal) => {
        mod $name {
            include!($file);

            #[test]
            #[ignore = "it needs nats-server"]
            fn runs() {
                let nats = crate::server::Nats::start("");
                run(crate::game::Realm::default(), nats.settings()).unwrap();
            }
        }
    };
}

example!(gateway, "gateway.rs");
example!(node, "node.rs");
