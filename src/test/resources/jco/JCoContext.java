package com.sap.conn.jco;

public class JCoContext {
  public static void begin(JCoDestination destination) {
    destination.note("begin");
  }

  public static void end(JCoDestination destination) {
    destination.note("end");
  }
}
