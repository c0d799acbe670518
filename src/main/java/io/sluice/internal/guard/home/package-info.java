/**
 * Loads the routes in a home's {@code routes} folder, names and checks them, and reports how each
 * step is protected.
 */
package io.sluice.internal.guard.home;
