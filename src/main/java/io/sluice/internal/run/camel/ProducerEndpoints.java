package io.sluice.internal.run.camel;

import io.sluice.internal.support.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.Message;
import org.apache.camel.Producer;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.FileOperations;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.file.GenericFileExist;
import org.apache.camel.component.file.GenericFileOperationFailedException;
import org.apache.camel.component.file.GenericFileProducer;
import org.apache.camel.component.sql.SqlComponent;

/** What the endpoint under a {@code to} needs, so that its return means the body has arrived. */
public final class ProducerEndpoints {
  /** Set to true where a file with the same name and content can only be this very message. */
  public static final String KNOWN_BY_CONTENT = "SluiceKnownByContent";

  private static final Pattern HTTP = Pattern.compile("(https?|[\\w-]+-http|undertow):");
  private static final Pattern FILE = Pattern.compile("(file|s?ftps?):");

  private ProducerEndpoints() {}

  /** The caller starts and stops it. */
  public static Producer producerOf(CamelContext context, String uri) throws Exception {
    // A file endpoint is one of its own, since its options are changed.
    Endpoint endpoint =
        isFile(uri)
            ? context.getCamelContextExtension().getPrototypeEndpoint(uri)
            : context.getEndpoint(uri);
    if (endpoint instanceof GenericFileEndpoint<?> files) {
      if (new EndpointUri(uri).sets("tempFileName", "")) {
        // For a server that allows no renaming.
        files.setTempFileName((Expression) null);
      } else if (files.getTempFileName() == null
          && files.getFileExist() != GenericFileExist.Append) {
        files.setTempFileName(".${file:onlyname}.part");
      }
    }
    Producer usual = endpoint.createProducer();
    return endpoint instanceof FileEndpoint files ? new DurableFiles(files) : usual;
  }

  /**
   * Makes Sluice's data source the default of camel-sql, if this is a {@code sql:} endpoint that
   * names none and the component has none.
   */
  public static void supplyDataSource(CamelContext context, String uri, DataSource own) {
    if (uri.startsWith("sql:")
        && !new EndpointUri(uri).sets("dataSource")
        && context.getComponent("sql") instanceof SqlComponent sql
        && sql.getDataSource() == null) {
      sql.setDataSource(own);
    }
  }

  public static boolean isHttp(String uri) {
    return HTTP.matcher(uri).lookingAt();
  }

  public static boolean isFile(String uri) {
    return FILE.matcher(uri).lookingAt();
  }

  /** A {@code fileName} in the URI goes first. */
  public static void nameFile(Message message, String process, Object id) {
    message.setHeader(Exchange.FILE_NAME, process + "-" + id + ".json");
  }

  /** Camel would send a GET without the body if the URI has a query. Its httpMethod goes first. */
  public static void postAsJson(Message message) {
    message.setHeader(Exchange.HTTP_METHOD, "POST");
    message.setHeader(Exchange.CONTENT_TYPE, "application/json; charset=UTF-8");
  }

  /** A file is on the disk before it gets its name, and the name before the producer returns. */
  private static final class DurableFiles extends GenericFileProducer<File> {
    DurableFiles(FileEndpoint endpoint) {
      super(endpoint, new FileOperations(endpoint));
    }

    @Override
    protected void processExchange(Exchange exchange, String target) throws Exception {
      List<Path> changed = new ArrayList<>();
      Path folder = Path.of(target).toAbsolutePath().getParent();
      while (folder != null) {
        changed.add(folder);
        folder = Files.exists(folder) ? null : folder.getParent();
      }
      if (!isThere(exchange, Path.of(target))) {
        super.processExchange(exchange, target);
      }
      changed.forEach(Folders::sync);
    }

    /** A message is sent again after a crash, and must not fail on its own file. */
    private boolean isThere(Exchange exchange, Path file) throws IOException {
      if (endpoint.getFileExist() != GenericFileExist.Fail
          || !Boolean.TRUE.equals(exchange.getProperty(KNOWN_BY_CONTENT))
          || !Files.isRegularFile(file)) {
        return false;
      }
      byte[] body = exchange.getMessage().getBody(byte[].class);
      return body != null
          && Files.size(file) == body.length
          && Arrays.equals(body, Files.readAllBytes(file));
    }

    @Override
    public void writeFile(Exchange exchange, String name) {
      super.writeFile(exchange, name);
      Path file = Path.of(name);
      // The option chmod may have made it read-only.
      StandardOpenOption mode =
          Files.isWritable(file) ? StandardOpenOption.WRITE : StandardOpenOption.READ;
      try (FileChannel written = FileChannel.open(file, mode)) {
        written.force(true);
      } catch (IOException e) {
        throw new GenericFileOperationFailedException("Cannot store file: " + name, e);
      }
    }
  }
}
