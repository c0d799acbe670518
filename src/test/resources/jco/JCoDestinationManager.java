package com.sap.conn.jco;

import com.sap.conn.jco.ext.Environment;

public class JCoDestinationManager {
  public static JCoDestination getDestination(String name) {
    return new JCoDestination(Environment.provider.getDestinationProperties(name));
  }
}
