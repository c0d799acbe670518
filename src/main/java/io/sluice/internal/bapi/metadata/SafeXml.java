package io.sluice.internal.bapi.metadata;

import io.sluice.internal.support.DomParsers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.xml.namespace.QName;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** Parses XML that comes from SAP, without resolving any entity. */
public final class SafeXml {
  private SafeXml() {}

  /**
   * The root element.
   *
   * @throws IOException with the reason, if this is no XML or has a document type
   */
  public static Element parse(byte[] content, int depth) throws IOException {
    try {
      return DomParsers.of(depth).parse(new ByteArrayInputStream(content)).getDocumentElement();
    } catch (SAXException e) {
      String reason = String.valueOf(e.getMessage());
      throw new IOException(
          reason.contains("DOCTYPE")
              ? "it declares a document type or entities, and is refused"
              : reason,
          e);
    }
  }

  public static List<Element> children(Element parent) {
    List<Element> children = new ArrayList<>();
    for (Node node = parent.getFirstChild(); node != null; node = node.getNextSibling()) {
      if (node instanceof Element element) {
        children.add(element);
      }
    }
    return children;
  }

  static List<Element> children(Element parent, String name) {
    return children(parent).stream().filter(it -> it.getLocalName().equals(name)).toList();
  }

  static Optional<Element> child(Element parent, String name) {
    return children(parent, name).stream().findFirst();
  }

  static List<Element> descendants(Element root, String name) {
    NodeList found = root.getElementsByTagNameNS("*", name);
    return IntStream.range(0, found.getLength()).mapToObj(i -> (Element) found.item(i)).toList();
  }

  /** The name that an attribute such as {@code type="tns:char10"} refers to. */
  static QName reference(Element element, String attribute) {
    String text = element.getAttribute(attribute).strip();
    int colon = text.indexOf(':');
    String namespace = element.lookupNamespaceURI(colon < 0 ? null : text.substring(0, colon));
    return new QName(namespace, text.substring(colon + 1));
  }
}
