/** The demo, and the commands that start a stand-in. */
package io.sluice.internal.cli.demo;
