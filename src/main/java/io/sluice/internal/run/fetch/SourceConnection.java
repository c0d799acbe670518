package io.sluice.internal.run.fetch;

import io.sluice.internal.process.SourceUri;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.fetch.folder.FtpFolder;
import io.sluice.internal.run.fetch.folder.LocalFolder;
import io.sluice.internal.run.fetch.folder.SftpFolder;
import io.sluice.internal.run.fetch.folder.SourceFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** The connection to a source, which is opened when it is needed. */
final class SourceConnection {
  private final SourceUri uri;
  private final Settings settings;
  private final CamelContext context;
  private volatile @Nullable SourceFolder open;
  private volatile boolean ended;

  SourceConnection(SourceUri uri, Settings settings, CamelContext context) {
    this.uri = uri;
    this.settings = settings;
    this.context = context;
  }

  SourceFolder folder() throws IOException {
    SourceFolder folder = open;
    if (ended) {
      throw new IOException("Sluice is being stopped");
    } else if (folder == null || folder.hasHung()) {
      close();
      folder = connect();
      open = folder;
    }
    return folder;
  }

  private SourceFolder connect() throws IOException {
    Path home = settings.home().root();
    if (uri.isLocal()) {
      if (uri.folderIn(home).startsWith(settings.inbox())) {
        throw new IOException("it is in the inbox; name a subfolder of that in file.match");
      }
      return new LocalFolder(uri.folderIn(home));
    }
    if (context
            .getClassResolver()
            .resolveClass("org.apache.camel.component.file.remote.SftpComponent")
        == null) {
      throw new IOException("org.apache.camel:camel-ftp is not on the class path");
    }
    return uri.scheme().equals("sftp")
        ? SftpFolder.connect(uri, home, context)
        : FtpFolder.connect(uri, context);
  }

  /** A connection that has been open may have been dropped, so a new one gets a second try. */
  SourceListing list(Predicate<String> enters) throws IOException {
    if (open != null) {
      try {
        return SourceListing.of(folder(), enters);
      } catch (IOException dropped) {
        close();
      }
    }
    return SourceListing.of(folder(), enters);
  }

  void close() {
    SourceFolder folder = open;
    open = null;
    if (folder != null) {
      folder.close();
    }
  }

  /** Breaks off what is under way, from another thread. */
  void end() {
    ended = true;
    close();
  }
}
