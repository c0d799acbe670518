package io.sluice.process;

/** Settings or process files are at fault. The message is complete, and meant for the user. */
public final class ConfigurationException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ConfigurationException(String message) {
    super(message);
  }
}
