//! Each wrong setting for NATS gets an error that names it.

use std::fs;

use move_cluster::{Node, Settings, Status, Tls};

use crate::game::Realm;
use crate::server::Nats;

fn start(settings: &Settings) -> anyhow::Result<Node> {
    Node::start(move_server::Settings::default(), settings.clone(), Realm::default())
}

#[track_caller]
fn assert_fails(settings: &Settings, parts: &[&str]) {
    let text = format!("{:#}", start(settings).unwrap_err());
    println!("{text}");
    assert!(parts.iter().all(|part| text.contains(part)) && !text.contains("sesame"), "{text}");
}

#[test]
fn a_setting_that_is_wrong_by_itself_needs_no_nats_to_be_named() {
    let with = |change: fn(&mut Settings)| {
        let mut settings = Settings::default();
        settings.nats = vec!["nats://127.0.0.1:0".to_owned()];
        change(&mut settings);
        settings
    };
    assert_fails(&with(|it| it.name = "my.world".into()), &["`cluster.name`"]);
    assert_fails(&with(|it| it.lease_ms = 100), &["`cluster.lease_ms` is 100"]);
    assert_fails(&with(|it| it.nats = vec!["http://me:sesame@127.0.0.1:0".into()]), &["address 1 of `cluster.nats`"]);
    assert_fails(&with(|it| it.credentials = Some("no.creds".into())), &["`cluster.credentials`", "no.creds"]);
    assert_fails(&with(|it| it.token = Some("sesame".into())), &["cannot connect to NATS at 127.0.0.1:0"]);
}

#[test]
#[ignore = "it needs nats-server"]
fn a_password_or_a_token_must_be_right() {
    let nats = Nats::start("authorization { user: game, password: right }");
    let mut settings = nats.settings();
    assert_fails(&settings, &["authorization violation", "`cluster.user`"]);
    settings.user = Some("game".into());
    settings.password = Some("sesame".into());
    assert_fails(&settings, &["authorization violation", "`cluster.password`"]);
    settings.password = Some("right".into());
    start(&settings).unwrap();

    let nats = Nats::start("authorization { token: right }");
    let mut settings = nats.settings();
    settings.token = Some("sesame".into());
    assert_fails(&settings, &["`cluster.token`"]);
    settings.token = Some("right".into());
    start(&settings).unwrap();
}

#[test]
#[ignore = "it needs nats-server"]
fn a_user_needs_leave_for_the_clusters_subjects() {
    let start_with = |subjects: &str| {
        let permissions = format!("{{ publish: [{subjects}], subscribe: [\"surefoot.mail.>\", \"_INBOX.>\"] }}");
        let nats = Nats::start(&format!(
            "authorization {{ users: [{{ user: a, password: b, permissions: {permissions} }}] }}"
        ));
        let mut settings = nats.settings();
        settings.user = Some("a".into());
        settings.password = Some("b".into());
        (nats, settings)
    };
    let (_nats, settings) = start_with(r#""surefoot.>""#);
    assert_fails(&settings, &["cannot make the stream", "ermissions"]);
    let (_nats, settings) = start_with(r#""surefoot.>", "$JS.API.STREAM.>""#);
    start(&settings).unwrap().stop().unwrap();
}

#[test]
#[ignore = "it needs nats-server"]
fn tls_is_checked_both_ways() {
    let folder = tempfile::tempdir().unwrap();
    let [own, other] = ["own", "other"].map(|name| {
        let issued = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let [certificate, key] = ["pem", "key"].map(|ending| folder.path().join(name).with_extension(ending));
        // As an editor on Windows saves it.
        fs::write(&certificate, issued.cert.pem().replace('\n', "\r\n")).unwrap();
        fs::write(&key, issued.signing_key.serialize_pem()).unwrap();
        (certificate, key)
    });
    let files = format!("cert_file: {:?}, key_file: {:?}, ca_file: {:?}", own.0, own.1, other.0);
    let nats = Nats::start(&format!("tls {{ {files}, verify: true }}"));
    let mut settings = nats.settings();
    let mut tls = Tls::default();
    let mut with = |tls: &Tls| {
        settings.tls = Some(tls.clone());
        settings.clone()
    };
    tls.authority = Some(folder.path().join("none.pem"));
    assert_fails(&with(&tls), &["`cluster.tls.authority`", "none.pem"]);
    tls.authority = Some(other.0.clone());
    assert_fails(&with(&tls), &["certificate", "`cluster.tls`"]);
    tls.authority = Some(own.0);
    assert_fails(&with(&tls), &["`cluster.tls`"]);
    tls.certificate = Some(other.0);
    tls.key = Some(other.1);
    start(&with(&tls)).unwrap();

    let plain = Nats::start("");
    let mut settings = plain.settings();
    settings.tls = Some(tls);
    assert_fails(&settings, &["`cluster.tls`"]);
}

#[test]
#[ignore = "it needs nats-server"]
fn a_nats_that_cannot_serve_a_cluster_says_why() {
    let nats = Nats::bare(tempfile::tempdir().unwrap(), "");
    assert_fails(&nats.settings(), &["does not have JetStream"]);
    let nats = Nats::start("max_payload: 65536");
    assert_fails(&nats.settings(), &["`max_payload` is 65536"]);

    let nats = Nats::start("");
    let mut settings = nats.settings();
    let error = format!("{:#}", Status::read(&settings).unwrap_err());
    assert!(error.contains("cannot read the cluster `surefoot`") && error.contains("not found"), "{error}");
    settings.replicas = 3;
    assert_fails(&settings, &["`cluster.replicas` is 3"]);
}
