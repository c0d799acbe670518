/** The command {@code run}, which starts Sluice in a Camel context of its own. */
package io.sluice.internal.cli.service;
