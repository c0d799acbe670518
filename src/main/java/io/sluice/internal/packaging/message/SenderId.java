package io.sluice.internal.packaging.message;

/** The id that a sender has given a message. The same text in two interfaces is two ids. */
public record SenderId(String interfaceName, String text) {}
