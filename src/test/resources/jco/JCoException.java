package com.sap.conn.jco;

public class JCoException extends Exception {
  private final int group;

  public JCoException(int group, String message) {
    super(message);
    this.group = group;
  }

  public String getKey() {
    return getMessage().startsWith("No RFC authorization") ? "RFC_NO_AUTHORITY" : getMessage();
  }

  public int getGroup() {
    return group;
  }
}
