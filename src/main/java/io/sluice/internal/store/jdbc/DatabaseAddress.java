package io.sluice.internal.store.jdbc;

import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How to reach a database. */
public record DatabaseAddress(String url, @Nullable String user, @Nullable String password) {
  private static final Pattern OPTIONS = Pattern.compile("[?;:][\\w.-]+=.*", Pattern.DOTALL);
  private static final Pattern CREDENTIALS = Pattern.compile("(?<=//).*@|(?<=:)[^:/]+/[^/].*@");

  /** The user and the password as a driver takes them. */
  public Properties credentials() {
    Properties properties = new Properties();
    if (user != null) {
      properties.setProperty("user", user);
    }
    if (password != null) {
      properties.setProperty("password", password);
    }
    return properties;
  }

  /** The URL without its options and credentials, since drivers take passwords in both. */
  @Override
  public String toString() {
    String bare = OPTIONS.matcher(url).replaceFirst("");
    return CREDENTIALS.matcher(bare).replaceFirst("");
  }
}
