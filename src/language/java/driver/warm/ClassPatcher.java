package verdikt;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/**
 * Edits a program's class file for a {@link WarmRun}.
 *
 * <p>A class file starts with its <i>constant pool</i>, a numbered list of entries. Each field and method
 * that the code uses has an entry there, called a <i>reference</i>. A reference names a class, which is the
 * <i>owner</i>, and a member of that class. This class changes the owners of some references:
 *
 * <pre>
 * Math.max            stays as it is       because AllowedApi lists it
 * System.exit         Substitutes.exit     because it has a substitute
 * System.setProperty  Missing.setProperty  because neither is true
 * </pre>
 *
 * <p>The class {@code Missing} does not exist. The JVM looks for it when the program first executes such a
 * reference, and {@link WarmLoader} then gives up the run. So code that never runs does no harm, such as
 * the unused parts of a large template.
 *
 * <p>The new owners are added at the end of the pool, so every old entry keeps its number, and the rest of
 * the file needs no change. Section 4.4 of the Java Virtual Machine Specification defines the pool.
 */
final class ClassPatcher {
    static final String MISSING_CLASS = "verdikt.Missing";

    /** These members have a substitute of the same name in {@link Substitutes}. */
    private static final Set<String> SUBSTITUTED = Set.of(
            "java.lang.System.exit",
            "java.io.FileDescriptor.in",
            "java.io.FileDescriptor.out",
            "java.io.FileDescriptor.err");

    // Each entry starts with one of these tags.
    private static final int TEXT = 1;
    private static final int INTEGER = 3;
    private static final int FLOAT = 4;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int STRING = 8;
    private static final int FIELD_REFERENCE = 9;
    private static final int METHOD_REFERENCE = 10;
    private static final int INTERFACE_METHOD_REFERENCE = 11;
    private static final int NAME_AND_TYPE = 12;
    private static final int METHOD_HANDLE = 15;
    private static final int METHOD_TYPE = 16;
    private static final int DYNAMIC = 17;
    private static final int INVOKE_DYNAMIC = 18;

    /** At this position, the file has the number of its last entry plus one. The entries follow. */
    private static final int COUNT_POSITION = 8;
    private static final int MAX_COUNT = 0xFFFF;
    /** A new owner takes two entries: the class, and the text of its name. */
    private static final int ENTRIES_PER_OWNER = 2;

    private final ByteBuffer file;
    /** The tag of each entry. A number that has no entry has the tag 0. */
    private final int[] tags;
    /** The position of each entry's body, which follows its tag. */
    private final int[] bodies;
    private final int poolEnd;

    private ClassPatcher(byte[] classFile) throws IOException {
        file = ByteBuffer.wrap(classFile.clone());
        int count = file.getChar(COUNT_POSITION);
        tags = new int[count];
        bodies = new int[count];
        int position = COUNT_POSITION + Character.BYTES;
        int entry = 1;
        while (entry < count) {
            tags[entry] = file.get(position);
            bodies[entry] = position + 1;
            position = bodies[entry] + bodyLength(entry);
            boolean takesTwoNumbers = tags[entry] == LONG || tags[entry] == DOUBLE;
            entry += takesTwoNumbers ? 2 : 1;
        }
        poolEnd = position;
    }

    /** Returns the edited class file. Throws an exception if the class cannot be used in a warm run. */
    static byte[] patch(byte[] classFile) throws IOException {
        return new ClassPatcher(classFile).patchedFile();
    }

    private byte[] patchedFile() throws IOException {
        int substitutesEntry = tags.length;
        int missingEntry = substitutesEntry + ENTRIES_PER_OWNER;
        int newCount = missingEntry + ENTRIES_PER_OWNER;
        if (newCount > MAX_COUNT) {
            throw new IOException("the constant pool is full");
        }
        file.putChar(COUNT_POSITION, (char) newCount);

        for (int entry = 1; entry < tags.length; entry++) {
            if (tags[entry] == TEXT && text(entry).equals("finalize")) {
                throw new IOException("the JVM could call the method `finalize` during a later run");
            }
            if (!isReference(tags[entry])) {
                continue;
            }
            String owner = text(firstLink(firstLink(entry))).replace('/', '.');
            String member = text(firstLink(secondLink(entry)));
            if (SUBSTITUTED.contains(owner + "." + member)) {
                file.putChar(bodies[entry], (char) substitutesEntry);
            } else if (!AllowedApi.allows(owner, member) && !FreshLoader.isSolutionClass(owner)) {
                file.putChar(bodies[entry], (char) missingEntry);
            }
        }

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream output = new DataOutputStream(bytes);
        output.write(file.array(), 0, poolEnd);
        writeOwner(output, substitutesEntry, Substitutes.class.getName());
        writeOwner(output, missingEntry, MISSING_CLASS);
        output.write(file.array(), poolEnd, file.capacity() - poolEnd);
        return bytes.toByteArray();
    }

    private static void writeOwner(DataOutputStream output, int entry, String className) throws IOException {
        output.writeByte(CLASS);
        output.writeChar(entry + 1);
        output.writeByte(TEXT);
        output.writeUTF(className.replace('.', '/'));
    }

    private static boolean isReference(int tag) {
        return tag == FIELD_REFERENCE || tag == METHOD_REFERENCE || tag == INTERFACE_METHOD_REFERENCE;
    }

    private int bodyLength(int entry) throws IOException {
        return switch (tags[entry]) {
            case TEXT -> Character.BYTES + file.getChar(bodies[entry]);
            case CLASS, STRING, METHOD_TYPE -> 2;
            case METHOD_HANDLE -> 3;
            case INTEGER, FLOAT, NAME_AND_TYPE, DYNAMIC, INVOKE_DYNAMIC -> 4;
            case FIELD_REFERENCE, METHOD_REFERENCE, INTERFACE_METHOD_REFERENCE -> 4;
            case LONG, DOUBLE -> 8;
            default -> throw new IOException("the constant pool has an unknown kind of entry");
        };
    }

    /**
     * Returns the number of the first entry that an entry links to. A reference links to its owner. A class
     * links to its name, and so does a "name and type".
     */
    private int firstLink(int entry) {
        return file.getChar(bodies[entry]);
    }

    /** Returns the number of a reference's "name and type", which describes the member. */
    private int secondLink(int entry) {
        return file.getChar(bodies[entry] + Character.BYTES);
    }

    private String text(int entry) {
        int length = file.getChar(bodies[entry]);
        return new String(file.array(), bodies[entry] + Character.BYTES, length, StandardCharsets.UTF_8);
    }
}
