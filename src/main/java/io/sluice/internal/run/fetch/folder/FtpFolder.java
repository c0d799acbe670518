package io.sluice.internal.run.fetch.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.internal.process.SourceUri;
import io.sluice.internal.support.Causes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.component.file.remote.FtpOperations;
import org.apache.camel.component.file.remote.RemoteFileEndpoint;
import org.apache.commons.net.ftp.FTPClient;
import org.apache.commons.net.ftp.FTPFile;
import org.apache.commons.net.ftp.FTPReply;
import org.apache.commons.net.ftp.FTPSClient;

/** A folder on an FTP server. With TLS, its certificate must be trusted and have its name. */
public final class FtpFolder implements SourceFolder {
  private final FtpOperations server;
  private final FTPClient client;

  /** The exact times of old files by their lines in a listing, each of which took a request. */
  private final Map<String, Instant> oldTimes = new HashMap<>();

  private FtpFolder(FtpOperations server) {
    this.server = server;
    client = server.getClient();
  }

  public static SourceFolder connect(SourceUri uri, CamelContext context) throws IOException {
    Map<String, Object> defaults = new HashMap<>(Map.of("passiveMode", "true"));
    if (uri.scheme().equals("ftps")) {
      defaults.put("securityProtocol", "TLS");
    }
    RemoteFileEndpoint<?> endpoint = ServerEndpoints.of(uri, defaults, context);
    FtpFolder folder;
    try {
      folder = new FtpFolder((FtpOperations) endpoint.createRemoteFileOperations());
    } catch (Exception e) {
      throw new IOException(e.getMessage(), e);
    }
    try {
      folder.logIn(uri, endpoint);
      return folder;
    } catch (IOException e) {
      folder.close();
      throw e;
    }
  }

  private void logIn(SourceUri uri, RemoteFileEndpoint<?> endpoint) throws IOException {
    if (uri.option("ftpClient.controlEncoding").isEmpty()) {
      client.setControlEncoding(UTF_8.name());
    }
    if (client instanceof FTPSClient secure) {
      secure.setEndpointCheckingEnabled(true);
      if (uri.option("ftpClient.trustStore.file").isEmpty()) {
        // The library's default takes any certificate that has not expired. Null is the JVM's.
        secure.setTrustManager(null);
      }
    }
    try {
      server.connect(endpoint.getConfiguration(), null);
    } catch (RuntimeException e) {
      IOException failure = ServerEndpoints.failureOf(e);
      boolean untrusted =
          Causes.chainOf(e).stream().anyMatch(CertificateException.class::isInstance);
      throw untrusted
          ? new IOException(
              "the server's certificate is not trusted (%s); name a trust store that has it with ftpClient.trustStore.file"
                  .formatted(failure.getMessage()),
              e)
          : failure;
    }
    String folder = uri.folderOnServer();
    require(folder.isEmpty() || client.changeWorkingDirectory(folder));
  }

  private void require(boolean succeeded) throws IOException {
    if (!succeeded) {
      throw new IOException(
          "the server says: " + Objects.toString(client.getReplyString(), "nothing").strip());
    }
  }

  @Override
  public List<Item> list(String folder) throws IOException {
    String path = folder.isEmpty() ? null : "./" + folder;
    boolean exact = client.hasFeature("MLST");
    FTPFile[] files = exact ? client.mlistDir(path) : client.listFiles(path);
    // A listing that has failed looks like an empty one.
    require(FTPReply.isPositiveCompletion(client.getReplyCode()));
    List<Item> items = new ArrayList<>();
    for (FTPFile file : files) {
      Type type = file.isFile() ? Type.FILE : file.isDirectory() ? Type.FOLDER : Type.OTHER;
      Instant listed = Objects.requireNonNullElse(file.getTimestampInstant(), Instant.EPOCH);
      // The files that Sluice has set aside may be many, and their times do not matter.
      boolean setAside = file.getName().startsWith(".") && file.getName().contains(".fetched");
      Instant time =
          exact || setAside || type != Type.FILE ? listed : exactTime(folder, file).orElse(listed);
      if (!String.valueOf(file.getRawListing()).matches("(?is)(\\S*;)?type=[cp]dir;.*")) {
        items.add(new Item(file.getName(), type, file.getSize(), time));
      }
    }
    return items;
  }

  /** A plain listing has minutes at best, in a zone that it does not name. */
  private Optional<Instant> exactTime(String folder, FTPFile file) throws IOException {
    String line = folder + file.getRawListing();
    Instant time = oldTimes.get(line);
    if (time == null && file.getName().chars().noneMatch(Character::isISOControl)) {
      time = client.mdtmInstant("./" + folder + file.getName());
      if (time != null && time.isBefore(Instant.now().minus(Duration.ofDays(1)))) {
        oldTimes.put(line, time);
      }
    }
    return Optional.ofNullable(time);
  }

  @Override
  public void copy(String path, OutputStream out) throws IOException {
    require(client.retrieveFile("./" + path, out));
  }

  private static String wholeOf(String path) {
    return path.startsWith("/") ? path : "./" + path;
  }

  @Override
  public OptionalLong sizeOf(String path) throws IOException {
    String size = client.getSize(wholeOf(path));
    if (size != null && size.strip().matches("\\d{1,18}")) {
      return OptionalLong.of(Long.parseLong(size.strip()));
    } else if (client.getReplyCode() == FTPReply.FILE_UNAVAILABLE) {
      return OptionalLong.empty();
    }
    // Old servers lack that command.
    return Stream.of(client.listFiles(wholeOf(path))).mapToLong(FTPFile::getSize).findFirst();
  }

  @Override
  public void delete(String path) throws IOException {
    require(client.deleteFile("./" + path));
  }

  @Override
  public void move(String path, String target) throws IOException {
    for (int end = target.indexOf('/', 1); end > 0; end = target.indexOf('/', end + 1)) {
      // This fails for a folder that exists. For one that is still missing, renaming does.
      client.makeDirectory(target.substring(0, end));
    }
    if (sizeOf(target).isPresent()) {
      throw new FileAlreadyExistsException(target);
    }
    require(client.rename(wholeOf(path), wholeOf(target)));
  }

  @Override
  public void close() {
    try {
      client.disconnect();
    } catch (IOException brokenAlready) {
      // There is nothing left to release.
    }
  }
}
