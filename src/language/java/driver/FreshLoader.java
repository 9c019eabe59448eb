package verdikt;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.jar.JarFile;

/**
 * Loads the solution's classes again, so that their static fields start as they would in a new process.
 * {@link Driver} creates one of these loaders for each reload, and {@link WarmRun} one for each run.
 * Other classes come from the usual loader.
 */
class FreshLoader extends ClassLoader {
    /** The solution's classes are in the first entry of the class path: a folder, or a jar for Kotlin. */
    private static final File SOLUTION =
            new File(System.getProperty("java.class.path").split(File.pathSeparator)[0]);
    /** The jar is opened once, when it is first needed. */
    private static JarFile jar;

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (findLoadedClass(name) != null) {
            return super.loadClass(name, resolve);
        }
        try {
            byte[] bytes = readClass(name);
            if (bytes == null) {
                return super.loadClass(name, resolve);
            }
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException cause) {
            throw new ClassNotFoundException(name, cause);
        }
    }

    /** Returns the class file of one of the solution's classes, or null for any other class. */
    byte[] readClass(String name) throws IOException {
        if (!isSolutionClass(name)) {
            return null;
        }
        try (InputStream stream = open(classFilePath(name))) {
            return stream.readAllBytes();
        }
    }

    static boolean isSolutionClass(String name) throws IOException {
        String path = classFilePath(name);
        if (SOLUTION.isDirectory()) {
            return new File(SOLUTION, path).isFile();
        }
        return jar().getEntry(path) != null;
    }

    private static String classFilePath(String name) {
        return name.replace('.', '/') + ".class";
    }

    private static InputStream open(String path) throws IOException {
        if (SOLUTION.isDirectory()) {
            return new FileInputStream(new File(SOLUTION, path));
        }
        return jar().getInputStream(jar().getEntry(path));
    }

    private static synchronized JarFile jar() throws IOException {
        if (jar == null) {
            jar = new JarFile(SOLUTION);
        }
        return jar;
    }
}
