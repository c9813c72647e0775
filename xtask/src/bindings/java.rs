//! The package for Java, and its example server.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use serde_json::Value;

use super::native::{Extra, Libraries};
use super::project::{Example, Project, VERSION, copy, copy_licences, require, scenario_hash, source, town, write};
use crate::harness::{self, Build, Server};
use crate::{proto, shell};

const NETTY: [&str; 5] = ["netty-buffer", "netty-common", "netty-resolver", "netty-transport", "jctools-core"];
const JUNIT: [&str; 7] = [
    "apiguardian-api",
    "junit-jupiter-api",
    "junit-jupiter-engine",
    "junit-platform-commons",
    "junit-platform-engine",
    "junit-platform-launcher",
    "opentest4j",
];

pub(super) fn check_tools(is_tested: bool) -> anyhow::Result<()> {
    require("javac", "Install a JDK of version 11 or later. On Debian: apt install default-jdk-headless")?;
    if is_tested {
        let advice = "On Debian: apt install libnetty-java junit5 checkstyle. With --no-test, it needs only a JDK.";
        require("checkstyle", advice)?;
        for jar in NETTY.iter().chain(&JUNIT).map(|name| system_jar(name)) {
            ensure!(jar.is_file(), "this needs {}. {advice}", jar.display());
        }
    }
    Ok(())
}

fn system_jar(name: &str) -> PathBuf {
    format!("/usr/share/java/{name}.jar").into()
}

fn javac(classes: &Path) -> Command {
    let mut javac = Command::new("javac");
    javac.args(["--release", "8", "-encoding", "UTF-8", "-Xlint:all,-options,-path", "-Werror", "-d"]).arg(classes);
    javac
}

/// Returns the jar. Beside it is a Maven repository.
pub(super) fn build(libraries: &Libraries) -> anyhow::Result<PathBuf> {
    let work = shell::scratch("bindings-java-work")?;
    let [sources, classes, pages] = ["sources", "classes", "pages"].map(|name| work.join(name));
    copy(&source("java/src"), &sources)?;
    proto::generate("java", "move-ffi", &sources.join("dev/surefoot"))?;
    shell::run(javac(&classes).args(shell::files_under(&sources)?))?;
    let mut javadoc = Command::new("javadoc");
    javadoc
        .args(["-quiet", "-encoding", "UTF-8", "-Xdoclint:all,-missing", "-Xwerror", "-notimestamp", "-d"])
        .arg(&pages);
    shell::run(javadoc.arg("-sourcepath").arg(&sources).arg("dev.surefoot"))?;

    let has_a_jvm = |extra: &&Extra| !["android", "ios"].iter().any(|phone| extra.0.name.starts_with(phone));
    for Extra(platform, file) in libraries.all.iter().filter(has_a_jvm) {
        copy(file, &classes.join("dev/surefoot/native").join(platform.name).join(platform.file))?;
    }
    copy_licences(&classes.join("META-INF"))?;
    // Where `mvn install:install-file` looks for it.
    copy(&source("java/pom.xml"), &classes.join("META-INF/maven/dev.surefoot/surefoot/pom.xml"))?;
    let manifest = work.join("manifest");
    write(&manifest, format!("Automatic-Module-Name: dev.surefoot\nImplementation-Version: {VERSION}\n"))?;

    let package = shell::scratch("bindings-java")?;
    let artifact =
        |ending: &str| package.join(format!("repository/dev/surefoot/surefoot/{VERSION}/surefoot-{VERSION}{ending}"));
    copy(&source("java/pom.xml"), &artifact(".pom"))?;
    for (ending, folder) in [(".jar", &classes), ("-sources.jar", &sources), ("-javadoc.jar", &pages)] {
        shell::run(Command::new("jar").arg("cfm").arg(artifact(ending)).arg(&manifest).arg("-C").arg(folder).arg("."))?;
    }
    let jar = package.join(format!("surefoot-{VERSION}.jar"));
    copy(&artifact(".jar"), &jar)?;
    println!("built {}", jar.display());
    Ok(jar)
}

/// A project that has the jar, and its class path.
fn install(name: &str, jar: &Path, others: &[&str]) -> anyhow::Result<(Project, OsString)> {
    let project = Project::new(name)?;
    copy(jar, &project.0.join("surefoot.jar"))?;
    let own = ["surefoot.jar", "classes"].map(|name| project.0.join(name));
    let class_path = std::env::join_paths(own.into_iter().chain(others.iter().map(|name| system_jar(name))))?;
    Ok((project, class_path))
}

pub(super) fn test(jar: &Path, oldest_java: Option<&Path>) -> anyhow::Result<()> {
    let mut checkstyle = Command::new("checkstyle");
    checkstyle.arg("-c").arg(source("java/checkstyle.xml"));
    shell::run(
        checkstyle
            .args(["src", "netty", "tests"].map(|it| source("java").join(it)))
            .arg(shell::root().join("benches/benches")),
    )?;

    let (project, class_path) = install("java", jar, &JUNIT)?;
    let pages = [("FirstWalk", source("java/README.md")), ("Beside", shell::root().join("docs/migration.md"))];
    let mut examples = Vec::new();
    let mut files = shell::files_under(&source("java/tests"))?;
    let names = files.iter().filter_map(|file| file.file_stem()?.to_str());
    let test_classes: Vec<_> = names.filter(|name| name.ends_with("Test")).map(str::to_owned).collect();
    for (class, page) in pages {
        let example = Example::of(&page, "java")?;
        files.push(project.0.join(format!("{class}.java")));
        write(&files[files.len() - 1], &example.code)?;
        examples.push((class, example));
    }
    shell::run(javac(&project.0.join("classes")).arg("-cp").arg(&class_path).args(files))?;

    for program in [Some(Path::new("java")), oldest_java].into_iter().flatten() {
        let java = || {
            let mut java = project.command(program);
            // Otherwise that check prints a warning in a background job, where SIGINT is ignored.
            java.args(["-Xcheck:jni", "-XX:+AllowUserSignalHandlers", "-cp"]).arg(&class_path);
            java
        };
        examples.iter().try_for_each(|(class, example)| example.check(java().arg(class)))?;
        let mut tests = java();
        tests.arg(format!("-Dscenario.hash={}", scenario_hash()?));
        tests.arg(format!("-Dschema={}", source("src/generated/schema.txt").display()));
        shell::run(tests.arg("RunTests").args(&test_classes))?;
        println!("ok: {} runs the examples, the scenario and the tests", program.display());
    }
    play_bots(jar)
}

/// The Netty example on loopback. It stops when dropped, and after `seconds` in any case.
pub(super) fn serve(jar: &Path, seconds: u32) -> anyhow::Result<(Server, Project)> {
    let (project, class_path) = install("netty", jar, &NETTY)?;
    let sources = shell::files_under(&source("java/netty"))?;
    shell::run(javac(&project.0.join("classes")).arg("-cp").arg(&class_path).args(sources))?;
    let mut java = project.command("java");
    java.arg("-cp").arg(&class_path).arg("NettyServer").arg(town()).args(["0", &seconds.to_string()]);
    Ok((Server::of(&mut java)?, project))
}

fn play_bots(jar: &Path) -> anyhow::Result<()> {
    let mut bots = Command::new(harness::program(Build::AsTested)?);
    let (server, project) = serve(jar, 150)?;
    let class_path = std::env::join_paths([jar, &project.0.join("classes")])?;
    let mut bot = project.command("java");
    bot.arg("-cp").arg(class_path).arg("Bot").arg(town()).arg(server.address.port().to_string());
    let printed = shell::read(&mut bot)?;
    let page = std::fs::read_to_string(source("java/README.md"))?;
    ensure!(page.contains(&format!("prints `{}`", printed.trim())), "the Java bot printed {printed}");

    bots.args([
        "bots",
        "--bots",
        "30",
        "--seconds",
        "12",
        "--antics",
        "--json",
        "--server",
        &server.address.to_string(),
    ]);
    let printed = shell::read(bots.env_remove("SUREFOOT_TOKEN"))?;
    let tally: Value = serde_json::from_str(printed.lines().last().context("the bots printed nothing")?)?;
    ensure!(tally["pull_backs"] == 0 && tally["arrivals"].as_u64() > Some(0), "on the Netty server: {tally}");
    println!("ok: our bots play on the Netty server: {tally}");
    Ok(())
}
