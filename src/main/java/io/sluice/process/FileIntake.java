package io.sluice.process;

import org.jspecify.annotations.Nullable;

/**
 * Which files of the inbox a process takes, and when.
 *
 * @param match a glob over the file's name
 * @param marker the pattern of the marker file's name, or null to take a file once it is stable
 */
public record FileIntake(Located match, @Nullable String marker) {}
