package verdikt;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Loads the solution's classes anew, so that their statics start as in a fresh process. */
final class FreshLoader extends ClassLoader {
    /** The solution's classes come first on the class path. */
    private static final String FOLDER = System.getProperty("java.class.path").split(File.pathSeparator)[0];

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        File file = new File(FOLDER, name.replace('.', File.separatorChar) + ".class");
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
