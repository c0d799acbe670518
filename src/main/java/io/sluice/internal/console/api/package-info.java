/** The JSON API, and the endpoints for health and metrics. */
package io.sluice.internal.console.api;
