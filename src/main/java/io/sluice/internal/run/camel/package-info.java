/**
 * What the kinds need of Camel: route templates, calls of routes, and one transaction for the steps
 * of a route.
 */
package io.sluice.internal.run.camel;
