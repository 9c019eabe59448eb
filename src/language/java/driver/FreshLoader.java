package verdikt;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Loads the solution's classes again, so that their static fields start as they would in a new process.
 * {@link Driver} creates one of these loaders for each reload. Other classes come from the usual loader.
 */
final class FreshLoader extends ClassLoader {
    /** The folder of the solution's classes is the first entry of the class path. */
    private static final String SOLUTION_FOLDER =
            System.getProperty("java.class.path").split(File.pathSeparator)[0];

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        File file = new File(SOLUTION_FOLDER, name.replace('.', File.separatorChar) + ".class");
        if (findLoadedClass(name) != null || !file.isFile()) {
            return super.loadClass(name, resolve);
        }
        try (InputStream stream = new FileInputStream(file)) {
            byte[] bytes = stream.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException cause) {
            throw new ClassNotFoundException(name, cause);
        }
    }
}
