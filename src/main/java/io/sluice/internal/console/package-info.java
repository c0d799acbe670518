/** The console's HTTP server, which passes each request to the API or to a page. */
package io.sluice.internal.console;
