<configuration>
  <!-- Tests provoke failures on purpose, and assert on what the runs report. -->
  <root level="OFF"/>
</configuration>
