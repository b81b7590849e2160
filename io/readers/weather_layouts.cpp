#include "io/readers/weather_layouts.hpp"

namespace nivis::io {
namespace {

using enum weather::Quantity;

// In English and in French.
TableLayout environment_canada_hourly() {
  return {.format = "Environment Canada, hourly",
          .signature = {"Temp Flag", "Rel Hum", "Wind Spd", "Hum. rel", "Vit. du vent"},
          .times = {{"Date/Time (UTC)"}, {"Date/Heure (UTC)"}, {"Date/Time"}, {"Date/Heure"}},
          .columns = {{air_temperature, {"Temp"}},
                      {dew_point, {"Dew Point Temp", "Point de rosée"}},
                      {relative_humidity, {"Rel Hum", "Hum. rel"}},
                      {precipitation, {"Precip. Amount", "Hauteur de précip."}},
                      {wind_direction, {"Wind Dir", "Dir. du vent"}},
                      {wind_speed, {"Wind Spd", "Vit. du vent"}},
                      {pressure, {"Stn Press", "Pression à la station"}}}};
}

TableLayout environment_canada_daily() {
  return {.format = "Environment Canada, daily",
          .signature = {"Mean Temp", "Temp moy."},
          .times = {{"Date/Time"}, {"Date/Heure"}},
          .daily_stamp = Stamp::start,
          .columns = {{air_temperature, {"Mean Temp", "Temp moy."}},
                      {lowest_temperature, {"Min Temp", "Temp min."}},
                      {highest_temperature, {"Max Temp", "Temp max."}},
                      {precipitation, {"Total Precip", "Précip. tot."}},
                      {rainfall, {"Total Rain", "Pluie tot."}}}};
}

// The same records from its extraction tool, which names no units.
TableLayout environment_canada_extract() {
  return {.format = "Environment Canada, extract",
          .signature = {"CLIMATE_IDENTIFIER"},
          .times = {{"UTC_DATE"}, {"LOCAL_DATE"}},
          .daily_stamp = Stamp::start,
          .columns = {{air_temperature, {"TEMP", "MEAN_TEMPERATURE"}, "degC"},
                      {lowest_temperature, {"MIN_TEMPERATURE"}, "degC"},
                      {highest_temperature, {"MAX_TEMPERATURE"}, "degC"},
                      {dew_point, {"DEW_POINT_TEMP"}, "degC"},
                      {relative_humidity, {"RELATIVE_HUMIDITY"}, "%"},
                      {precipitation, {"PRECIP_AMOUNT", "TOTAL_PRECIPITATION"}, "mm"},
                      {rainfall, {"TOTAL_RAIN"}, "mm"},
                      {wind_direction, {"WIND_DIRECTION"}, "10s deg"},
                      {wind_speed, {"WIND_SPEED"}, "km/h"},
                      {pressure, {"STATION_PRESSURE"}, "kPa"}}};
}

// The time series of one point, as the Climate Data Store gives it.
TableLayout era5() {
  return {.format = "ERA5",
          .signature = {"t2m", "u10", "tp", "ssrd", "strd", "sp"},
          .times = {{"valid_time"}},
          .zone = TimeZone(),
          .columns = {{air_temperature, {"t2m"}, "K"},
                      {dew_point, {"d2m"}, "K"},
                      {precipitation, {"tp"}, "m", {}, Sum::reanalysis},
                      {snowfall, {"sf"}, "m", {}, Sum::reanalysis},
                      {cloud_cover, {"tcc"}, "1"},
                      {shortwave, {"ssrd"}, "J/m2", {}, Sum::reanalysis},
                      {longwave, {"strd"}, "J/m2", {}, Sum::reanalysis},
                      {pressure, {"sp"}, "Pa"}},
          .wind_components = {"u10", "v10"}};
}

// Routine hourly reports only: special ones repeat the hour's precipitation so far, as do the
// three an hour from small airports. Version 2 is metric, and the reader tells the two apart by
// their pressure.
TableLayout noaa_lcd(bool metric) {
  const std::string degrees = metric ? "degC" : "degF";
  return {
      .format = metric ? "NOAA LCD, metric" : "NOAA LCD, US units",
      .signature = {"HourlyDryBulbTemperature"},
      .times = {{"DATE"}},
      .columns =
          {{air_temperature, {"HourlyDryBulbTemperature"}, degrees},
           {dew_point, {"HourlyDewPointTemperature"}, degrees},
           {relative_humidity, {"HourlyRelativeHumidity"}, "%"},
           {precipitation, {"HourlyPrecipitation"}, metric ? "mm" : "inch", {}, Sum::within_hour},
           {wind_direction, {"HourlyWindDirection"}, "degree", {999}},
           {wind_speed, {"HourlyWindSpeed"}, metric ? "m/s" : "mph"},
           {pressure, {"HourlyStationPressure"}, metric ? "hPa" : "inHg"}},
      .filter_column = "REPORT_TYPE",
      .filter_text = "FM-15",
      .flags = "sTVRB*"};
}

// Its snowfall is a depth of snow, not of water, and so is left out.
TableLayout open_meteo() {
  return {.format = "Open-Meteo",
          .signature = {"temperature_2m", "temperature_2m_mean", "temperature_2m_max"},
          .times = {{"time"}, {"date"}},
          .daily_stamp = Stamp::start,
          .columns = {{air_temperature, {"temperature_2m", "temperature_2m_mean"}},
                      {lowest_temperature, {"temperature_2m_min"}},
                      {highest_temperature, {"temperature_2m_max"}},
                      {relative_humidity, {"relative_humidity_2m", "relative_humidity_2m_mean"}},
                      {dew_point, {"dew_point_2m", "dew_point_2m_mean"}},
                      {precipitation, {"precipitation", "precipitation_sum"}},
                      {wind_speed, {"wind_speed_10m", "wind_speed_10m_mean"}},
                      {wind_direction, {"wind_direction_10m", "wind_direction_10m_dominant"}},
                      {cloud_cover, {"cloud_cover", "cloud_cover_mean"}},
                      {shortwave, {"shortwave_radiation", "shortwave_radiation_sum"}},
                      {pressure, {"surface_pressure", "surface_pressure_mean"}}}};
}

// The last two letters tell ten minutes (s0, z0), an hour (h0) or a day (d0).
TableLayout meteoswiss() {
  const auto codes = [](const std::string& stem) {
    return std::vector{stem + "s0", stem + "z0", stem + "h0", stem + "d0"};
  };
  return {.format = "MeteoSwiss",
          .signature = {"station_abbr", "tre200s0", "tre200h0", "tre200d0"},
          .times = {{"reference_timestamp"}, {"time"}, {"date"}},
          .zone = TimeZone(),
          .daily_stamp = Stamp::start,
          .columns = {{air_temperature, codes("tre200"), "degC"},
                      {lowest_temperature, {"tre200dn"}, "degC"},
                      {highest_temperature, {"tre200dx"}, "degC"},
                      {relative_humidity, codes("ure200"), "%"},
                      {dew_point, codes("tde200"), "degC"},
                      {wind_speed, codes("fkl010"), "m/s"},
                      {wind_direction, codes("dkl010"), "degree"},
                      {precipitation, {"rre150z0", "rre150h0", "rka150d0", "rre150d0"}, "mm"},
                      {shortwave, codes("gre000"), "W/m2"},
                      {longwave, codes("oli000"), "W/m2"},
                      {pressure, codes("presta"), "hPa"}}};
}

TableLayout dwd() {
  return {.format = "DWD",
          .signature = {"STATIONS_ID"},
          .times = {{"MESS_DATUM"}},
          .zone = TimeZone(),
          .daily_stamp = Stamp::start,
          .columns = {{air_temperature, {"TT_TU", "TT_10", "TMK", "TT"}, "degC"},
                      {lowest_temperature, {"TNK"}, "degC"},
                      {highest_temperature, {"TXK"}, "degC"},
                      {relative_humidity, {"RF_TU", "RF_10", "UPM"}, "%"},
                      {dew_point, {"TD_10", "TD"}, "degC"},
                      {wind_speed, {"F", "FF", "FF_10", "FM"}, "m/s"},
                      {wind_direction, {"D", "DD", "DD_10"}, "degree", {990}},
                      {precipitation, {"R1", "RWS_10", "RSK", "RS"}, "mm"},
                      {cloud_cover, {"V_N", "NM"}, "okta", {-1}},
                      {shortwave, {"GS_10", "FG_LBERG", "FG_STRAHL"}, "J/cm2", {-1}},
                      {longwave, {"LS_10", "ATMO_LBERG", "ATMO_STRAHL"}, "J/cm2"},
                      {pressure, {"P0", "PP_10", "PM"}, "hPa"}}};
}

// Some reports put the site's name before each heading, and the standard one has no increment.
TableLayout snotel() {
  return {
      .format = "SNOTEL",
      .signature = {"*Air Temperature Average", "*Air Temperature Observed",
                    "*Precipitation Increment", "*Precipitation Accumulation Start of Day Values"},
      .times = {{"Date"}},
      .daily_stamp = Stamp::start,
      .columns = {
          {air_temperature, {"*Air Temperature Average", "*Air Temperature Observed"}},
          {lowest_temperature, {"*Air Temperature Minimum"}},
          {highest_temperature, {"*Air Temperature Maximum"}},
          {relative_humidity, {"*Relative Humidity Average", "*Relative Humidity"}},
          {wind_speed, {"*Wind Speed Average"}},
          {wind_direction, {"*Wind Direction Average"}},
          {shortwave, {"*Solar Radiation Average"}},
          {precipitation, {"*Precipitation Increment"}},
          {precipitation,
           {"*Precipitation Accumulation", "*Precipitation Accumulation Start of Day Values"},
           "",
           {},
           Sum::running}}};
}

// A logger's programmer chooses the names. These are the usual ones; the third line has the units.
TableLayout campbell_toa5() {
  return {.format = "Campbell TOA5",
          .signature = {"RECORD", "AirTC_Avg", "AirTC"},
          .times = {{"TIMESTAMP"}},
          .daily_stamp = Stamp::end,
          .columns = {
              {air_temperature,
               {"AirTC_Avg", "AirTC", "AirT_C_Avg", "AirTemp_Avg", "AirTF_Avg", "Temperature_Avg"}},
              {relative_humidity, {"RH_Avg", "RH", "RelativeHumidity_Avg"}},
              {wind_speed,
               {"WS_ms_Avg", "WS_ms_S_WVT", "WS_ms", "WS_mph_Avg", "WindSpeed_Avg", "WindSpeed"}},
              {wind_direction, {"WindDir_D1_WVT", "WindDir", "WindDirection"}},
              {precipitation, {"Rain_mm_Tot", "Rain_in_Tot", "Precip_Tot"}},
              {shortwave, {"SlrW_Avg", "SlrkW_Avg", "SWin_Avg"}},
              {longwave, {"LWin_Avg"}},
              {pressure, {"BP_mbar_Avg", "BP_mbar", "BP_kPa_Avg", "AirPressure_Avg"}}}};
}

// Our names carry their unit. Without it, as in "wind_speed (km/h)", the file must state one.
TableLayout own() {
  TableLayout layout{.format = "table",
                     .signature = {},
                     .times = {{"date", "time"},
                               {"date", "hour"},
                               {"time"},
                               {"timestamp"},
                               {"datetime"},
                               {"time_utc"},
                               {"date"},
                               {"year", "month", "day", "hour", "minute"},
                               {"year", "month", "day", "hour"},
                               {"year", "month", "day"}}};
  for (const auto& about : weather::quantities) {
    layout.columns.push_back({about.quantity, {std::string(about.key)}, std::string(about.unit)});
  }
  layout.columns.insert(layout.columns.end(),
                        {{air_temperature, {"air_temperature", "air_temp", "temperature", "temp"}},
                         {relative_humidity, {"relative_humidity", "humidity"}},
                         {dew_point, {"dew_point"}},
                         {wind_speed, {"wind_speed"}},
                         {wind_direction, {"wind_direction"}},
                         {precipitation, {"precipitation", "precip"}},
                         {precipitation, {"precipitation_mm"}, "mm"},
                         {rainfall, {"rainfall"}},
                         {shortwave, {"shortwave"}},
                         {longwave, {"longwave"}},
                         {pressure, {"pressure"}},
                         {pressure, {"pressure_hPa"}, "hPa"}});
  return layout;
}

}  // namespace

const std::vector<TableLayout>& table_layouts() {
  static const std::vector layouts{environment_canada_hourly(),
                                   environment_canada_daily(),
                                   environment_canada_extract(),
                                   era5(),
                                   noaa_lcd(true),
                                   noaa_lcd(false),
                                   open_meteo(),
                                   meteoswiss(),
                                   dwd(),
                                   snotel(),
                                   campbell_toa5(),
                                   own()};
  return layouts;
}

// SMET 1.1: SI units, once the header's multipliers and offsets are applied.
const TableLayout& smet_layout() {
  static const TableLayout layout{.format = "SMET",
                                  .signature = {},
                                  .times = {{"timestamp"}},
                                  .daily_stamp = Stamp::end,
                                  .columns = {{air_temperature, {"TA"}, "K"},
                                              {relative_humidity, {"RH"}, "1"},
                                              {dew_point, {"TD"}, "K"},
                                              {wind_speed, {"VW"}, "m/s"},
                                              {wind_direction, {"DW"}, "degree"},
                                              {precipitation, {"PSUM"}, "mm"},
                                              {precipitation, {"PINT"}, "mm/h"},
                                              {shortwave, {"ISWR"}, "W/m2"},
                                              {longwave, {"ILWR"}, "W/m2"},
                                              {pressure, {"P"}, "Pa"}}};
  return layout;
}

// The EnergyPlus weather file's data dictionary. Each field has its own mark for a gap.
const TableLayout& epw_layout() {
  static const TableLayout layout{
      .format = "EPW",
      .signature = {},
      .times = {{"year", "month", "day", "hour"}},
      .columns = {{air_temperature, {"dry bulb"}, "degC", {99.9}},
                  {dew_point, {"dew point"}, "degC", {99.9}},
                  {relative_humidity, {"relative humidity"}, "%", {999}},
                  {pressure, {"station pressure"}, "Pa", {999'999}},
                  {longwave, {"horizontal infrared"}, "W/m2", {9999}},
                  {shortwave, {"global horizontal"}, "W/m2", {9999}},
                  {wind_direction, {"wind direction"}, "degree", {999}},
                  {wind_speed, {"wind speed"}, "m/s", {999}},
                  {cloud_cover, {"total sky cover"}, "tenths", {99}},
                  {precipitation, {"precipitation depth"}, "mm", {999}}}};
  return layout;
}

const std::vector<std::string>& epw_column_names() {
  static const std::vector<std::string> names{"year",
                                              "month",
                                              "day",
                                              "hour",
                                              "minute",
                                              "source",
                                              "dry bulb",
                                              "dew point",
                                              "relative humidity",
                                              "station pressure",
                                              "extraterrestrial horizontal",
                                              "extraterrestrial normal",
                                              "horizontal infrared",
                                              "global horizontal",
                                              "direct normal",
                                              "diffuse horizontal",
                                              "global illuminance",
                                              "direct illuminance",
                                              "diffuse illuminance",
                                              "zenith luminance",
                                              "wind direction",
                                              "wind speed",
                                              "total sky cover",
                                              "opaque sky cover",
                                              "visibility",
                                              "ceiling",
                                              "weather observed",
                                              "weather codes",
                                              "precipitable water",
                                              "aerosol depth",
                                              "snow depth",
                                              "days since snow",
                                              "albedo",
                                              "precipitation depth",
                                              "precipitation hours"};
  return names;
}

}  // namespace nivis::io
