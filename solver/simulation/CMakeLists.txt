nivis_library(simulation PUBLIC nivis_weather nivis_wind nivis_drift nivis_radiation nivis_heat
                                nivis_lake nivis_flakes)
