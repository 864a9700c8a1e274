#if !SAMETICK_RECORDER_ONLY
using System;
using System.Collections;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Sametick
{
    // Where an instruction came from. Without debug symbols, the file is the assembly and the number is 0.
    internal struct SourceLine
    {
        public string File;
        public uint Number;

        public static SourceLine Of(MethodBase method, int offset)
        {
            try
            {
                SourceLine line = ManagedRuntime.IsMono ? AskMono(method, offset) : ReadPortablePdb(method, offset);
                string folder = Directory.GetCurrentDirectory() + Path.DirectorySeparatorChar;
                if (line.File != null && line.File.StartsWith(folder, StringComparison.Ordinal)) line.File = line.File.Substring(folder.Length);
                if (line.File != null) return line;
            }
            catch (Exception error) when (error is IOException || error is TypeLoadException || error is TargetInvocationException || error is ArgumentException)
            { }
            return new SourceLine { File = method.Module.ScopeName };
        }

        private static SourceLine AskMono(MethodBase method, int offset)
        {
            IntPtr symbols = mono_debug_enabled() == 0 ? IntPtr.Zero : mono_debug_lookup_method(method.MethodHandle.Value);
            IntPtr location = symbols == IntPtr.Zero ? IntPtr.Zero : mono_debug_method_lookup_location(symbols, offset);
            if (location == IntPtr.Zero) return default(SourceLine);
            return new SourceLine { File = Marshal.PtrToStringUTF8(Marshal.ReadIntPtr(location)), Number = (uint)Marshal.ReadInt32(location, IntPtr.Size) };
        }

        // .NET ships a reader, but .NET Standard does not name it, so it is called by reflection.
        private static SourceLine ReadPortablePdb(MethodBase method, int offset)
        {
            string path = method.Module.Assembly.Location;
            using (var image = (IDisposable)Activator.CreateInstance(ReaderType("PortableExecutable.PEReader"), System.IO.File.OpenRead(path)))
            {
                object[] opening = { path, new Func<string, Stream>(pdb => System.IO.File.Exists(pdb) ? System.IO.File.OpenRead(pdb) : null), null, null };
                if (!(bool)image.GetType().GetMethod("TryOpenAssociatedPortablePdb").Invoke(image, opening)) return default(SourceLine);
                using (var provider = (IDisposable)opening[2])
                {
                    object reader = provider.GetType().GetMethod("GetMetadataReader").Invoke(provider, new[] { Type.Missing, Type.Missing });
                    object handle = ReaderType("Metadata.Ecma335.MetadataTokens").GetMethod("MethodDefinitionHandle").Invoke(null, new object[] { method.MetadataToken });
                    object point = ((IEnumerable)Invoke(Invoke(reader, "GetMethodDebugInformation", handle), "GetSequencePoints")).Cast<object>()
                        .LastOrDefault(each => !(bool)Invoke(each, "get_IsHidden") && (int)Invoke(each, "get_Offset") <= offset);
                    if (point == null) return default(SourceLine);
                    object name = Invoke(Invoke(reader, "GetDocument", Invoke(point, "get_Document")), "get_Name");
                    return new SourceLine { File = (string)Invoke(reader, "GetString", name), Number = (uint)(int)Invoke(point, "get_StartLine") };
                }
            }
        }

        private static Type ReaderType(string name) => Type.GetType("System.Reflection." + name + ", System.Reflection.Metadata", true);

        private static object Invoke(object target, string name, params object[] arguments) =>
            target.GetType().GetMethod(name, Type.GetTypeArray(arguments)).Invoke(target, arguments);

        [DllImport("__Internal")] private static extern int mono_debug_enabled();
        [DllImport("__Internal")] private static extern IntPtr mono_debug_lookup_method(IntPtr method);
        [DllImport("__Internal")] private static extern IntPtr mono_debug_method_lookup_location(IntPtr symbols, int offset);
    }
}
#endif
