//! The packages for C#.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::native::{Extra, Libraries};
use super::project::{
    Example, Project, VERSION, copy, readme_for_package, require, scenario_hash, source, town, write,
};
use super::{java, unity};
use crate::harness::Server;
use crate::{proto, shell};

pub(super) fn check_tools(is_tested: bool) -> anyhow::Result<()> {
    let advice = "Install the .NET 8 SDK, from dot.net or as conda-forge's dotnet-sdk=8, and put it on the path.";
    require("dotnet", advice)?;
    let advice = "On Debian: apt install mono-devel. With --no-test, it needs only the .NET SDK.";
    if is_tested { require("mono", advice) } else { Ok(()) }
}

/// It uses no package but ours, and keeps that out of the user's own cache.
fn dotnet(folder: &Path) -> Command {
    let mut dotnet = Command::new("dotnet");
    dotnet.current_dir(folder).env("NUGET_PACKAGES", folder.join("packages"));
    dotnet.envs([
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
        ("DOTNET_NOLOGO", "1"),
        ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
    ]);
    dotnet
}

fn use_only(feed: &Path, folder: &Path) -> anyhow::Result<()> {
    let feed = feed.display().to_string().replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;");
    let sources = format!(r#"<packageSources><clear /><add key="surefoot" value="{feed}" /></packageSources>"#);
    write(&folder.join("nuget.config"), format!("<configuration>{sources}</configuration>"))
}

const QUIETLY: [&str; 5] = ["--configuration", "Release", "--disable-build-servers", "--verbosity", "quiet"];

/// Returns the folder that has the NuGet feed and the Unity package.
pub(super) fn build(libraries: &Libraries) -> anyhow::Result<PathBuf> {
    let work = shell::scratch("bindings-csharp-work")?;
    for name in ["src", "Surefoot.csproj", "Directory.Build.props"] {
        copy(&source("csharp").join(name), &work.join(name))?;
    }
    write(&work.join("README.md"), &readme_for_package("csharp")?)?;
    proto::generate("csharp", "move-ffi", &work.join("src/Generated"))?;
    for Extra(platform, file) in &libraries.all {
        copy(file, &work.join("runtimes").join(platform.runtime).join("native").join(platform.file))?;
    }
    let package = shell::scratch("bindings-csharp")?;
    let feed = package.join("feed");
    fs::create_dir(&feed)?;
    use_only(&feed, &work)?;
    shell::run(
        dotnet(&work).arg("pack").args(QUIETLY).arg(format!("-p:Version={VERSION}")).arg("--output").arg(&feed),
    )?;
    unity::build(&work.join("src"), libraries, &package.join("dev.surefoot"))?;
    println!("built {}", package.display());
    Ok(package)
}

pub(super) fn test(package: &Path, libraries: &Libraries, jar: &Path, seconds: u32) -> anyhow::Result<()> {
    let project = Project::new("csharp")?;
    let folder = &project.0;
    use_only(&package.join("feed"), folder)?;
    shell::run(dotnet(folder).args(["format", "whitespace", "--folder", "--verify-no-changes"]).arg(source("csharp")))?;
    copy(&source("csharp/Directory.Build.props"), &folder.join("Directory.Build.props"))?;

    run_examples(folder)?;

    copy(&source("csharp/tests"), &folder.join("tests"))?;
    for script in ["Runtime/SurefootPlayer.cs", "Editor", "Samples~"] {
        copy(&package.join("dev.surefoot").join(script), &folder.join("tests/unity").join(script))?;
    }
    shell::run(dotnet(folder).args(["build", "tests"]).args(QUIETLY))?;
    let on_dotnet = || {
        let mut command = dotnet(folder);
        command.arg("tests/bin/Release/net8.0/Tests.dll");
        command
    };
    // Mono knows nothing of NuGet's folders, and looks beside the program.
    let for_mono = folder.join("tests/bin/Release/netstandard2.1");
    copy(&libraries.shared, &for_mono.join(libraries.shared.file_name().unwrap_or_default()))?;
    let on_mono = || {
        let mut command = project.command("mono");
        command.arg(for_mono.join("Tests.dll"));
        command
    };
    for mut runtime in [on_dotnet(), on_mono()] {
        shell::run(runtime.arg("offline").arg(scenario_hash()?).arg(source("src/generated/schema.txt")))?;
    }

    let (server, _project) = java::serve(jar, seconds + 120)?;
    let port = server.address.port().to_string();
    shell::run(on_mono().arg("unity").arg(town()).args([&port, "30"]))?;
    shell::run(on_dotnet().arg("play").arg(town()).args([port, seconds.to_string()]))
}

fn run_examples(folder: &Path) -> anyhow::Result<()> {
    let page = source("csharp/README.md");
    copy(&source("csharp/tests/Tests.csproj"), &folder.join("example/Example.csproj"))?;
    let built = |example: &Example| {
        write(&folder.join("example/Program.cs"), &example.code)?;
        shell::run(dotnet(folder).args(["build", "example", "--framework", "net8.0"]).args(QUIETLY))?;
        let mut program = dotnet(folder);
        program.arg("example/bin/Release/net8.0/Example.dll");
        anyhow::Ok(program)
    };
    let offline = Example::of(&page, "csharp")?;
    offline.check(&mut built(&offline)?)?;

    let online = Example::after("## On a real server", &page, "csharp")?;
    let mut program = built(&online)?;
    let server = Server::start(&town())?;
    online.check(program.arg(town()).arg(server.address.port().to_string()))
}
