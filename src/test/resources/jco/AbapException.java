package com.sap.conn.jco;

public class AbapException extends JCoException {
  public AbapException(String key) {
    super(126, key);
  }
}
