package io.sluice.internal.support;

import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.xml.sax.helpers.DefaultHandler;

/** Makes DOM parsers that refuse a document type, and so resolve no entity. */
public final class DomParsers {
  /** The JDK's value for no limit. */
  public static final int ANY_DEPTH = 0;

  private DomParsers() {}

  public static DocumentBuilder of(int depth) {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      factory.setAttribute("jdk.xml.maxElementDepth", Integer.toString(depth));
      DocumentBuilder parser = factory.newDocumentBuilder();
      // Without a handler, the parser prints its errors to standard error.
      parser.setErrorHandler(new DefaultHandler());
      return parser;
    } catch (ParserConfigurationException e) {
      throw new IllegalStateException("every Java has this parser", e);
    }
  }
}
