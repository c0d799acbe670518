package io.sluice.internal.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.type.StringDataType;
import org.jspecify.annotations.Nullable;

/**
 * Sorted maps of texts that spill to a temporary file, for what a run must remember about every
 * row. They take no part in any transaction. Not thread-safe.
 */
public final class ScratchFile implements AutoCloseable {
  private static final int MEGABYTE = 1 << 20;
  private static final int MEMORY =
      (int) Math.min(Runtime.getRuntime().maxMemory() / 12, 512L * MEGABYTE);

  private @Nullable MVStore store;
  private @Nullable Path file;
  private int maps;

  /** A new empty map. It costs nothing until something is put into it. */
  public Texts newMap() {
    return new Texts(String.valueOf(maps++));
  }

  private MVStore store() {
    if (store == null) {
      try {
        file = Files.createTempFile("sluice-", ".scratch");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      store =
          new MVStore.Builder()
              .fileName(file.toString())
              .autoCommitDisabled()
              .autoCommitBufferSize(0)
              .cacheSize(Math.max(1, MEMORY / MEGABYTE))
              .open();
      store.setRetentionTime(0);
      // Where an open file can be deleted, not even a crash leaves this one behind.
      deleteFile();
    }
    return store;
  }

  private void deleteFile() {
    if (file != null && file.toFile().delete()) {
      file = null;
    }
  }

  @Override
  public void close() {
    if (store != null) {
      store.closeImmediately();
      deleteFile();
    }
  }

  /** A sorted map from texts to texts. */
  public final class Texts {
    private final String name;
    private @Nullable MVMap<String, String> map;

    private Texts(String name) {
      this.name = name;
    }

    public @Nullable String get(String key) {
      return map == null ? null : map.get(key);
    }

    public boolean has(String key) {
      return get(key) != null;
    }

    public boolean isEmpty() {
      return map == null || map.isEmpty();
    }

    /** Returns the value that was there before. */
    public @Nullable String put(String key, String value) {
      MVStore open = store();
      if (map == null) {
        map =
            open.openMap(
                name,
                new MVMap.Builder<String, String>()
                    .keyType(StringDataType.INSTANCE)
                    .valueType(StringDataType.INSTANCE));
      }
      if (open.getUnsavedMemory() > MEMORY) {
        open.commit();
      }
      return map.put(key, value);
    }

    /** Adds a key as to a set, and tells whether it is new. */
    public boolean add(String key) {
      return !has(key) && put(key, "") == null;
    }

    public long count(String key) {
      String count = get(key);
      return count == null ? 0 : Long.parseLong(count);
    }

    public void increase(String key, long by) {
      put(key, Long.toString(count(key) + by));
    }

    /** Removes and returns the lowest key. */
    public @Nullable String poll() {
      String first = map == null ? null : map.firstKey();
      if (map != null && first != null) {
        map.remove(first);
      }
      return first;
    }

    /** Removes and returns the lowest keys, up to a number. */
    public List<String> poll(int limit) {
      List<String> keys = new ArrayList<>();
      while (keys.size() < limit && !isEmpty()) {
        keys.add(Objects.requireNonNull(poll()));
      }
      return keys;
    }

    /** The lowest key with this prefix. */
    public @Nullable String firstWith(String prefix) {
      String first = map == null ? null : map.ceilingKey(prefix);
      return first != null && first.startsWith(prefix) ? first : null;
    }

    public void remove(String key) {
      if (map != null) {
        map.remove(key);
      }
    }

    /** Visits the keys with this prefix, in order. The map must not change meanwhile. */
    public void forEach(String prefix, BiConsumer<String, String> visitor) {
      if (map == null) {
        return;
      }
      Cursor<String, String> cursor = map.cursor(prefix);
      while (cursor.hasNext() && cursor.next().startsWith(prefix)) {
        visitor.accept(cursor.getKey(), cursor.getValue());
      }
    }
  }
}
