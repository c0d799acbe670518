package io.sluice.internal.bapi.sap;

import io.sluice.internal.bapi.definition.CallDestination;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.support.Jars;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Loads SAP's Java Connector from the home's {@code lib} folder. It may not be shipped with Sluice,
 * so it is used by reflection.
 */
final class JcoLibrary {
  private static final String PACKAGE = "com.sap.conn.jco.";

  /** A native library can be loaded by only one class loader, so each loader is kept for good. */
  private static final Map<Path, JcoLibrary> LOADED = new HashMap<>();

  private final ClassLoader loader;
  private final Map<String, Properties> logons = new ConcurrentHashMap<>();

  private JcoLibrary(ClassLoader loader) {
    this.loader = loader;
  }

  static synchronized JcoLibrary in(Path lib) throws NotSentException {
    JcoLibrary library = LOADED.get(lib);
    if (library == null) {
      try {
        library = new JcoLibrary(Jars.in(lib));
      } catch (UncheckedIOException e) {
        throw new NotSentException(Failures.reasonOf(e));
      }
      if (library.loader.getResource(PACKAGE.replace('.', '/') + "JCoDestinationManager.class")
          == null) {
        throw new NotSentException(
            "SAP's JCo is missing. Put sapjco3.jar and its native library, under their own names, in "
                + lib);
      }
      LOADED.put(lib, library);
    }
    return library;
  }

  /** One of JCo's classes, for its static methods. */
  JcoObject type(String name) throws JcoException {
    return new JcoObject(load(name));
  }

  JcoObject destination(CallDestination.Jco target) throws JcoException {
    if (!target.logon().isEmpty()) {
      register(target);
    }
    return type("JCoDestinationManager").get("getDestination", target.name());
  }

  /** JCo accepts logon data only from a destination provider, and allows only one provider. */
  private synchronized void register(CallDestination.Jco target) throws JcoException {
    if (logons.isEmpty()) {
      InvocationHandler provider =
          (proxy, method, arguments) ->
              switch (method.getName()) {
                case "getDestinationProperties" -> logons.get(String.valueOf(arguments[0]));
                case "supportsEvents" -> false;
                case "setDestinationDataEventListener" -> null;
                default -> method.invoke(this, arguments);
              };
      Class<?>[] types = {load("ext.DestinationDataProvider")};
      type("ext.Environment")
          .call("registerDestinationDataProvider", Proxy.newProxyInstance(loader, types, provider));
    }
    Properties properties = new Properties();
    properties.putAll(target.logon());
    logons.put(target.name(), properties);
  }

  private Class<?> load(String name) throws JcoException {
    try {
      return loader.loadClass(PACKAGE + name);
    } catch (ClassNotFoundException | LinkageError e) {
      throw new JcoException(e);
    }
  }
}
