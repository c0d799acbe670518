/** All that is not API. Any of it may change in any version, whether it is public or not. */
package io.sluice.internal;
