/**
 * Simulators of SAP and of the Domino REST API, for tests and trials. They are in the tools jar.
 */
package io.sluice.standin;
