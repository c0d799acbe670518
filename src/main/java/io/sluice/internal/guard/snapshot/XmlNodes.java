package io.sluice.internal.guard.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.support.DomParsers;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/** Converts DOM nodes, such as the parts of a split by XPath, to text and back. */
final class XmlNodes {
  private XmlNodes() {}

  static JsonNode encode(Node node) {
    if (!(node instanceof Document || node instanceof Element)) {
      return TypedJson.NODES.textNode(node.getTextContent());
    }
    try {
      Transformer copier = TransformerFactory.newDefaultInstance().newTransformer();
      copier.setOutputProperty(OutputKeys.OMIT_XML_DECLARATION, "yes");
      copier.setOutputProperty(OutputKeys.METHOD, "xml");
      StringWriter text = new StringWriter();
      copier.transform(new DOMSource(node), new StreamResult(text));
      return TypedJson.typed(
          node instanceof Document ? TypedJson.XML_DOCUMENT : TypedJson.XML_ELEMENT,
          text.toString());
    } catch (TransformerException e) {
      throw new UnstorableException(e.toString());
    }
  }

  static Document parse(String text) {
    try {
      return DomParsers.of(DomParsers.ANY_DEPTH).parse(new InputSource(new StringReader(text)));
    } catch (SAXException | IOException e) {
      throw new UnstorableException("it is not XML: " + e.getMessage());
    }
  }
}
