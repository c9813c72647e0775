package dev.surefoot;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Finds the native library for this machine in the jar. */
final class Loader {
    private static final String PROPERTY = "surefoot.library";

    private Loader() {
    }

    static void load() {
        String chosen = System.getProperty(PROPERTY);
        if (chosen != null) {
            System.load(new File(chosen).getAbsolutePath());
            return;
        }
        String name = System.mapLibraryName("move_ffi");
        String platform = system() + "-" + processor();
        try (InputStream library = Loader.class.getResourceAsStream("native/" + platform + "/" + name)) {
            if (library == null) {
                throw new UnsatisfiedLinkError(
                        "this jar has no Surefoot library for " + platform + "; build one, and set -D" + PROPERTY);
            }
            loadCopy(library, name);
        } catch (IOException error) {
            throw new UnsatisfiedLinkError("cannot unpack Surefoot's library (" + error + "); set -D" + PROPERTY);
        }
    }

    private static void loadCopy(InputStream library, String name) throws IOException {
        // Only this user can write to the folder, so nobody can swap the file before it is loaded.
        Path folder = Files.createTempDirectory("surefoot");
        Path file = folder.resolve(name);
        try {
            Files.copy(library, file);
            System.load(file.toAbsolutePath().toString());
        } finally {
            // Windows keeps a loaded file, and so its folder.
            if (!Files.exists(file) || file.toFile().delete()) {
                Files.delete(folder);
            }
        }
    }

    private static String system() {
        String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        if (name.startsWith("windows")) {
            return "windows";
        }
        return name.startsWith("mac") ? "macos" : name;
    }

    private static String processor() {
        String name = System.getProperty("os.arch");
        return "amd64".equals(name) ? "x86_64" : name;
    }
}
