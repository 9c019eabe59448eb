package verdikt;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Loads a program's classes for one {@link WarmRun}, with the edits of {@link ClassPatcher}. */
final class WarmLoader extends FreshLoader {
    /** Each class is read and edited only once. A class that is not the program's has the value null. */
    private static final Map<String, byte[]> CLASS_FILES = new HashMap<>();

    @Override
    byte[] readClass(String name) throws IOException {
        try {
            if (name.equals(ClassPatcher.MISSING_CLASS)) {
                throw new IOException("the program uses a part of the JDK that is not allowed in a warm run");
            }
            if (!CLASS_FILES.containsKey(name)) {
                byte[] original = super.readClass(name);
                CLASS_FILES.put(name, original == null ? null : ClassPatcher.patch(original));
            }
            return CLASS_FILES.get(name);
        } catch (IOException unsupported) {
            // The exception alone is not enough, because the program could catch it and go on.
            WarmRun.giveUp();
            throw unsupported;
        }
    }
}
