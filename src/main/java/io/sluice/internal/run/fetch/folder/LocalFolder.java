package io.sluice.internal.run.fetch.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.sluice.internal.process.value.PathGlob;
import io.sluice.internal.run.inbox.OpenFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A folder of this machine, or one that is mounted on it. */
public final class LocalFolder implements SourceFolder {
  private final Path root;
  private OpenFiles open = new OpenFiles();

  public LocalFolder(Path root) {
    this.root = root;
  }

  @Override
  public List<Item> list(String folder) throws IOException {
    open = new OpenFiles();
    List<Item> items = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(root.resolve(folder))) {
      for (Path entry : entries) {
        itemOf(entry).ifPresent(items::add);
      }
    }
    return items;
  }

  private static Optional<Item> itemOf(Path entry) throws IOException {
    try {
      BasicFileAttributes found =
          Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
      Type type =
          found.isDirectory() ? Type.FOLDER : found.isRegularFile() ? Type.FILE : Type.OTHER;
      return Optional.of(
          new Item(
              entry.getFileName().toString(),
              type,
              found.size(),
              found.lastModifiedTime().toInstant()));
    } catch (NoSuchFileException goneMeanwhile) {
      return Optional.empty();
    }
  }

  @Override
  public void copy(String path, OutputStream out) throws IOException {
    try (InputStream in = Files.newInputStream(root.resolve(path), NOFOLLOW_LINKS)) {
      in.transferTo(out);
    }
  }

  @Override
  public OptionalLong sizeOf(String path) throws IOException {
    return itemOf(root.resolve(path)).stream().mapToLong(Item::size).findFirst();
  }

  @Override
  public void delete(String path) throws IOException {
    Files.delete(root.resolve(path));
  }

  @Override
  public void move(String path, String target) throws IOException {
    Files.createDirectories(root.resolve(PathGlob.folderOf(target)));
    Files.move(root.resolve(path), root.resolve(target));
  }

  @Override
  public boolean copyIfOnOtherFileSystem(String path, String target) throws IOException {
    Path file = root.resolve(path);
    Path folder = Files.createDirectories(root.resolve(PathGlob.folderOf(target)));
    if (Files.getFileStore(file).equals(Files.getFileStore(folder))) {
      return false;
    }
    Files.copy(file, root.resolve(target), StandardCopyOption.COPY_ATTRIBUTES, NOFOLLOW_LINKS);
    return true;
  }

  @Override
  public boolean isBeingWritten(String path) {
    return open.isBeingWritten(root.resolve(path));
  }

  @Override
  public void close() {}
}
