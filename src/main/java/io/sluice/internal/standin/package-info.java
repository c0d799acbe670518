/**
 * Parts of the stand-ins that their users do not need: replies, throttling, and the comparisons of
 * DQL.
 */
package io.sluice.internal.standin;
