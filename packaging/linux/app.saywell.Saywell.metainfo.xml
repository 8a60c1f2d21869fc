<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.saywell.Saywell</id>
  <name>Saywell</name>
  <summary>Talk to the agent that you already use</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Hold a key, or just talk. Your words are transcribed on your own machine and sent to your agent. Its
      full response streams onto the screen, and beside it stands the short thing that it chose to say, which
      you hear. Results of background work are told to you when the room is quiet.
    </p>
  </description>
  <launchable type="desktop-id">app.saywell.Saywell.desktop</launchable>
  <provides>
    <binary>saywell</binary>
  </provides>
  <supports>
    <control>voice</control>
    <control>keyboard</control>
    <control>pointing</control>
  </supports>
  <content_rating type="oars-1.1"/>
</component>
