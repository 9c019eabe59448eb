package verdikt;

import java.io.FileDescriptor;

/**
 * What a program uses in place of {@code System.exit} and the three fields of {@code FileDescriptor}, when it
 * runs in a {@link WarmWorker}. Each member has the name and the type of the member that it replaces,
 * because {@link ClassPatcher} changes only the class in a reference.
 */
public final class Substitutes {
    public static FileDescriptor in;
    public static FileDescriptor out;
    public static FileDescriptor err;

    private Substitutes() {}

    public static void exit(int status) {
        WarmRun.exit(status);
    }
}
